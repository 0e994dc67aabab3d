"""The table of rules."""

from dataclasses import dataclass

from workbench.findings import Severity
from workbench.i18n import mark


@dataclass(frozen=True)
class Rule:
    """A rule that isn't `on` runs only where the manifest's `lint.enable` names it."""

    name: str
    severity: Severity
    summary: str
    on: bool = True


RULES = {
    rule.name: rule
    for rule in (
        Rule("syntax", "error", mark("A template can't be parsed.")),
        Rule("missing-include", "error", mark("An included file doesn't exist.")),
        Rule("include-cycle", "error", mark("Templates include each other.")),
        Rule("unknown-filter", "error", mark("A filter or test isn't one of Jinja's.")),
        Rule("undefined", "error", mark("A template needs a value that isn't set.")),
        Rule("render", "error", mark("An expression can't be computed.")),
        Rule("sandbox", "error", mark("The sandbox refuses an expression.")),
        Rule("limit", "error", mark("A file or a render is past a limit.")),
        Rule("manifest", "error", mark("The manifest is invalid.")),
        Rule("check", "error", mark("One of your own checks fails.")),
        Rule("golden", "error", mark("A prompt differs from its golden file.")),
        Rule("idle-check", "warning", mark("One of your own checks applies to no combination.")),
        Rule("unknown-rule", "warning", mark("The manifest enables a rule that doesn't exist.")),
        Rule("unknown-override", "warning", mark("An override names a layer that doesn't exist.")),
        Rule("locked-override", "warning", mark("An override may not replace its layer.")),
        Rule("broken-fence", "warning", mark("Wrapped text holds the end of its own wrapper.")),
        Rule("repeated-cache-marker", "warning", mark("The cache marker occurs more than once.")),
        Rule("plugin-manifest", "warning", mark("A plugin's manifest can't be read.")),
        Rule("unknown-slot", "warning", mark("A name looks like a misspelling of a known slot.")),
        Rule("unfilled-slot", "warning", mark("A slot is spelled so that it isn't filled in.")),
        Rule("printed-method", "warning", mark("A tag prints a method in place of a value.")),
        Rule("no-effect", "warning", mark("A part of a template can't change the prompt.")),
        Rule("commented-slot", "warning", mark("A slot is inside a comment.")),
        Rule("swallowed-text", "warning", mark("Text that isn't meant as a comment opens one.")),
        Rule("glued-lines", "warning", mark("trim_blocks joins two lines.")),
        Rule("early-condition", "warning", mark("The host decides a condition without one of its names.")),
        Rule("dialect-difference", "warning", mark("Nunjucks gives a tag another meaning than Jinja does.")),
        Rule(
            "unrendered", "warning", mark("A prompt's syntax isn't rendered, so only its text as written is checked.")
        ),
        Rule("unsearched", "warning", mark("A code or data file may hold prompts that aren't listed.")),
        Rule("header-leak", "warning", mark("A file's header is sent as prompt text.")),
        Rule("unused-file", "hint", mark("Nothing can include a fragment.")),
        Rule("unreachable-branch", "hint", mark("No combination reaches a branch.")),
        Rule("escaped-json", "hint", mark("tojson spends tokens on escapes.")),
        Rule("encoding", "warning", mark("A file isn't plain UTF-8.")),
        Rule("header-invalid", "warning", mark("A strict host would reject a header.")),
        Rule("header-cut", "warning", mark("A # cuts a header's value short.")),
        Rule("conflict-marker", "warning", mark("A merge has left its markers in a file.")),
        Rule("managed-folder", "warning", mark("The host's updates overwrite this folder.")),
        Rule("host-cut", "warning", mark("The host cuts a file's text at one of its limits.")),
        Rule("host-skipped", "warning", mark("The host doesn't send a file that seems meant for it.")),
        Rule("dangling-reference", "hint", mark("The prompt refers to something that it doesn't contain.")),
        Rule("no-instruction", "hint", mark("The prompt never tells the model what to do.")),
        Rule("unbalanced-section", "hint", mark("An XML-like section isn't opened, or isn't closed.")),
        Rule("repeated-passage", "hint", mark("One prompt holds a passage twice.")),
        Rule("drifted-copy", "hint", mark("Copies of a block differ slightly between templates.")),
        Rule("invisible-character", "hint", mark("Text holds characters that can't be seen.")),
        Rule("secret", "hint", mark("Text looks like a key or a password.")),
        Rule("override-phrase", "warning", mark("Untrusted text tries to override the instructions.")),
        Rule("persona-unsure", "hint", mark("A persona asks for directness, with nothing on doubt.")),
        Rule("persona-recite", "hint", mark("Nothing keeps the model from reciting its persona."), False),
        Rule("persona-budget", "hint", mark("A persona is cut at its budget.")),
        Rule("skill-name", "warning", mark("A skill's name is missing or invalid, or isn't its folder's.")),
        Rule("skill-description", "warning", mark("A skill's description is missing or too long.")),
        Rule("skill-compatibility", "warning", mark("A skill's compatibility note is too long.")),
        Rule("skill-file", "warning", mark("A skill's file isn't named SKILL.md.")),
        Rule("skill-duplicate", "warning", mark("Two skills have one name.")),
        Rule("skill-reference", "warning", mark("A skill refers to a file that isn't there.")),
        Rule("volatile-prefix", "hint", mark("A changing value keeps fixed text out of the cache.")),
        Rule("dropped-tool", "warning", mark("The text names a tool that is switched off.")),
        Rule("tool-schema", "warning", mark("A tool's schema has a type or a bound that isn't JSON Schema.")),
        Rule("tool-name", "warning", mark("Providers reject a tool's name.")),
        Rule("tool-description", "hint", mark("A tool's description lacks its purpose, limits or an example."), False),
    )
}
