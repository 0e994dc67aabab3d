"""Telling from its name and header what a file is."""

import posixpath
import re
from collections.abc import Iterable

from workbench.files.headers import body_start, header_fields
from workbench.files.missed_headers import with_header_found
from workbench.files.secrets import is_secret
from workbench.model.project import TEMPLATE_ENDINGS, FileKind, PromptFile

PROSE_ENDINGS = (".md", ".mdc", ".markdown", ".txt", ".cursorrules", ".windsurfrules")
PROMPT_FOLDER = re.compile(r"prompt|persona|instruction|提示词|人设", re.IGNORECASE)
PERSONA_PLACE = re.compile(r"SOUL|IDENTITY|personas/|agents/")
CODE_ENDINGS = (".py", ".js", ".mjs", ".ts", ".tsx", ".go", ".rs", ".java", ".rb", ".cs", ".kt", ".swift", ".c", ".cpp")
_PROJECT_FILES = {"pyproject.toml", "setup.py", "package.json", "go.mod", "Cargo.toml", "pom.xml", "Gemfile"}
_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|(third[_-]party[_-])?notices?|changelog|changes|contributing|code_of_conduct|authors|source|requirements"
    r"|cmakelists|robots|pull_request_template)([._-][\w-]*)?\.(md|markdown|txt)|requirements.*\.txt",
    re.IGNORECASE,
)
_RULE_NAMES = {"AGENTS", "CLAUDE", "GEMINI", "USER", "TOOLS", "copilot-instructions"}
_SENT_WHOLE = {"AGENTS", "CLAUDE", "GEMINI", "SOUL", "IDENTITY", "USER", "TOOLS", "MEMORY", "BOOTSTRAP"}


def is_candidate(path: str) -> bool:
    """Whether a file may be part of a prompt without anything naming it."""
    name = posixpath.basename(path)
    paperwork = _PAPERWORK.fullmatch(name) and (
        name.partition(".")[0].isupper() or not name.lower().startswith(("source", "notice", "changes"))
    )
    return name.lower().endswith(TEMPLATE_ENDINGS + PROSE_ENDINGS) and not (paperwork or is_secret(name))


def is_repository(paths: tuple[str, ...]) -> bool:
    """A folder of code, in which most Markdown is documentation."""
    if not _PROJECT_FILES.isdisjoint(paths):
        return True
    code = [path for path in paths if path.endswith(CODE_ENDINGS)]
    if ("requirements.txt" in paths and len(code) * 4 > len(paths)) or len(code) * 2 > max(40, len(paths)):
        return True
    # Its programs may lie further down, as in `src/api/`. A skill's scripts are no program.
    endings = tuple(f"/{name}" for name in (*_PROJECT_FILES, "requirements.txt"))
    homes = tuple(posixpath.dirname(path) + "/" for path in paths if path.endswith(endings) and path.count("/") < 3)
    skills = skill_folders(paths) if homes else ()
    programs = sum(path.startswith(homes) and not path.startswith(skills) for path in code)
    return programs > 5 and programs * 20 > sum(not path.startswith(skills) for path in paths)


def skill_folders(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(path.removesuffix("SKILL.md") for path in paths if posixpath.basename(path) == "SKILL.md")


def prose_kind(path: str, text: str) -> FileKind | None:
    """A persona, skill or rule. These aren't templates unless something includes them."""
    folder, name = posixpath.split(path)
    folder, stem = posixpath.basename(folder).lower(), name.partition(".")[0]
    if not name.lower().endswith(PROSE_ENDINGS) or name.lower().endswith(".txt"):
        return None
    if stem.upper() == "SKILL":
        return "skill"
    if stem.upper() in ("SOUL", "IDENTITY") and (stem.isupper() or "{" not in text):
        return "persona"
    if stem in _RULE_NAMES or folder == "rules" or name.endswith((".mdc", "rules", ".instructions.md")):
        return "rule"
    if folder in ("agents", "personas") or name.endswith((".agent.md", ".chatmode.md")):
        return "persona"
    fields = header_fields(with_header_found(text) or text)
    return "persona" if "name" in fields and "description" in fields and "{%" not in text else None


def sent_from(file: PromptFile, text: str) -> int:
    """Where the prompt starts in an agent, skill or rule, whose header only its host reads. 0 for any other file."""
    whole = posixpath.basename(file.path).partition(".")[0] in _SENT_WHOLE
    if whole or file.template or file.kind not in ("persona", "skill", "rule") or not (start := body_start(text)):
        return 0
    return len(text) - len(text[start:].lstrip("\n"))


def short_labels(paths: list[str]) -> dict[str, str]:
    """The shortest ending of each path that no other shares. A name that says little keeps its folder."""
    labels: dict[str, str] = {}
    pending, depth = list(paths), 1
    while pending:
        endings: dict[str, list[str]] = {}
        for path in pending:
            vague = posixpath.basename(path).partition(".")[0].lower() in ("skill", "soul", "identity", "main", "index")
            endings.setdefault("/".join(path.split("/")[-max(depth, 1 + vague) :]), []).append(path)
        labels.update({same[0]: ending for ending, same in endings.items() if len(same) == 1})
        pending, depth = [path for path in pending if path not in labels], depth + 1
    return labels
