"""The rules at the start of Cursor's context."""

from collections.abc import Iterator

from workbench.files.headers import as_list
from workbench.hosts.cursor.cursor_layout import LEGACY, RULES
from workbench.hosts.headed_files import body_of, headed_files, is_on, stem_of
from workbench.hosts.path_patterns import fits, why_unmatched
from workbench.hosts.skills import Skill
from workbench.hosts.stack import Stack, join, within, wrapper
from workbench.hosts.stack_files import StackFiles
from workbench.hosts.stack_host import folder_of
from workbench.i18n import tr
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.traced_text import concat
from workbench.templating.tracer import Node

NESTED = "AGENTS.md"


def rules_in(files: StackFiles, folder: str) -> list[Skill]:
    return headed_files(files, within(folder, RULES), ".mdc", ".md")


def globs_of(rule: Skill) -> list[str]:
    """Cursor writes them unquoted and on one line, which YAML can't always read."""
    patterns = [] if is_on(rule, "alwaysApply") else as_list(rule.fields.get("globs"))
    return [pattern for each in patterns if (pattern := each.strip("\"' ")) not in ("", "[]")]


def send_rules(stack: Stack) -> None:
    """A subfolder's rules join while a file in it is open. The deeper come later, and so win."""
    files, message = stack.files, stack.message("user", tr("Rules"), approximate=True)
    above = (folder for opened in stack.open_files for folder in files.ancestors(folder_of(opened)))
    blocks = []
    for folder in sorted({".", *(folder for folder in above if not folder.startswith(".."))}, key=_depth):
        for path in filter(files.exists, [within(folder, NESTED), *([LEGACY] if folder == "." else [])]):
            node = stack.file(message, path)
            blocks.append(_block(stack, node, files.text(path, node).strip(SPACE)))
        blocks += _rules(stack, message, folder)
    text = join("\n\n", blocks)
    stack.send(message, concat(["<rules>\n", text, "\n</rules>"]) if text else "")


def _depth(folder: str) -> tuple[bool, list[str]]:
    return folder != ".", folder.split("/")


def _rules(stack: Stack, message: Node, folder: str) -> Iterator[str]:
    mentioned = str(stack.values.get("message") or "").split()
    for rule in rules_in(stack.files, folder):
        node, patterns = stack.file(message, rule.path), globs_of(rule)
        name = stem_of(rule.path)
        is_mentioned = any(word.rstrip(".,;:!?") in (f"@{name}", f"@{name}.mdc") for word in mentioned)
        if not rule.path.endswith(".mdc"):
            remedy = "" if name.upper() == "README" else tr("Rename it.")
            stack.leave_out(node, tr("a rule has to end in {ending}", ending=".mdc"), remedy)
        elif (
            is_on(rule, "alwaysApply") or is_mentioned or any(fits(each, patterns, folder) for each in stack.open_files)
        ):
            yield _block(stack, node, body_of(stack.files, rule.path, node))
        elif patterns:
            stack.leave_out(node, why_unmatched(patterns))
        elif rule.field("description"):
            node.layer = node.layer._replace(kind="item", note=tr("description only"))
            before = wrapper(f'<rule_on_request path="{stack.files.absolute(rule.path)}">', node)
            yield concat([before, rule.traced("description", node), wrapper("</rule_on_request>", node)])
        else:
            stack.leave_out(node, tr("only when the message mentions @{name}", name=name))


def _block(stack: Stack, node: Node, text: str) -> str:
    if not text:
        stack.leave_out(node, tr("empty"))
        return ""
    before = f'<rule path="{stack.files.absolute(node.layer.file)}">\n'
    return concat([wrapper(before, node), text, wrapper("\n</rule>", node)])
