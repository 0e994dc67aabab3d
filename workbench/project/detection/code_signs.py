"""What the calls that get a prompt's text say about its dialect."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tree_sitter import Node

from workbench.errors import UsageError
from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree
from workbench.i18n import mark, tr
from workbench.model.project import Evidence
from workbench.project.detection import text_signs
from workbench.project.detection.code_index import (
    CALLS,
    MEMBERS,
    CodeIndex,
    Place,
    arguments,
    field,
    index_of,
    keywords,
    last_name,
    quoted,
    spelled,
)
from workbench.project.detection.reading import Reading
from workbench.project.detection.text_flow import Use, uses_of
from workbench.shortening import shortened
from workbench.templating import dialects
from workbench.templating.dialects import OPTIONS, Dialect

_ENVIRONMENTS = ("Environment", "SandboxedEnvironment", "ImmutableSandboxedEnvironment", "configure")
_LOADS = ("get_template", "from_string", "select_template", "getTemplate", "renderString", "render")
_LANGCHAIN = ("PromptTemplate", "from_template", "from_messages", "fromTemplate", "fromMessages")
_LIBRARIES = {"handlebars": dialects.HANDLEBARS, "mustache": dialects.MUSTACHE, "chevron": dialects.MUSTACHE}
_LIBRARIES |= {"pystache": dialects.MUSTACHE, "ejs": dialects.ERB}
_JAVASCRIPT_OPTIONS = {"trimBlocks": "trim_blocks", "lstripBlocks": "lstrip_blocks"}
_JAVASCRIPT_OPTIONS |= {"throwOnUndefined": "strict_undefined"}
_REPLACED = re.compile(r"([{<\[$%@#_]+ ?)([^\W_](?:[\w.-]*[^\W_])?)( ?[}>\]$%@#_]+)")
_TRIMS = mark("The code trims it here.")
_FILLS = mark("The code fills it here.")


def reading_from_code(tree: Tree, entry: str, text: str) -> tuple[Reading | None, Evidence | None]:
    """How the code fills the text, and where it trims it first.

    Names are followed loosely. So a call counts only if the way to it is sure, or if the text has that syntax's marks.
    """
    index = index_of(tree)
    replacing: list[Use] = []
    trimming = None
    for use in uses_of(index, entry):
        if replacing and use.trail.doubt > replacing[0].trail.doubt:
            break
        trimmed = use.trail.stripped and _evidence_at(index, use.trail.stripped, _TRIMS)
        # Without a call that fills it, only a loader's trimming counts: other code may just measure or show it.
        trimming = trimming or (trimmed if use.name == "return" and not use.trail.doubt else None)
        if _replaced_by(use) in text:
            replacing.append(use)
        elif (found := _reading_of(index, use)) and _fits(found.dialect, use, text):
            found = _with_loader(index, entry, found) if use.name == "get_template" else found
            return _with_trimmed_result(index, use, found), trimmed
    if replacing:
        return _with_trimmed_result(index, replacing[0], _replacement(index, replacing)), trimming
    is_template = text_signs.jinja_sign(text) or entry.lower().endswith(text_signs.JINJA_ENDINGS)
    if is_template and not split_entry(entry)[1] and (loader := _loader_of(index, entry)):
        return _environment_reading(index, loader[0])._replace(folder=loader[1]), trimming
    return None, trimming


def _with_trimmed_result(index: CodeIndex, use: Use, found: Reading) -> Reading:
    last = next(_chain(use.place.node), None)
    if last is None or last_name(last) not in ("strip", "trim") or arguments(last):
        return found
    trims = _evidence_at(index, use.place._replace(node=last), _TRIMS)
    return Reading(found.dialect.with_options({"strip_result": True}), (*found.evidence, trims), found.folder)


def _with_loader(index: CodeIndex, path: str, found: Reading) -> Reading:
    loader = _loader_of(index, path)
    return found._replace(folder=loader[1]) if loader else found


def _evidence_at(index: CodeIndex, place: Place, reason: str) -> Evidence:
    """A call is placed at its name, which may be lines below the start of a chain."""
    node = field(field(place.node, "function"), "attribute", "property") or place.node
    data = index.data(place.path)
    line = data[data.rfind(b"\n", 0, node.start_byte) + 1 :][:400].partition(b"\n")[0]
    return Evidence(
        tr(reason), place.path, node.start_point[0] + 1, shortened(line.decode(errors="replace").strip(), 100)
    )


def _reading_of(index: CodeIndex, use: Use) -> Reading | None:
    path, call = use.place
    owner = field(field(call, "function"), "object")
    dialect = None
    if use.is_object:
        is_python = path.endswith(".py")
        dialect = {"format": dialects.FORMAT, "format_map": dialects.FORMAT, "%": dialects.PERCENT}.get(use.name)
        dialect = dialect if is_python else None
    elif use.name in _LANGCHAIN and b"langchain" in index.data(path):
        kinds = {"jinja2": dialects.JINJA, "mustache": dialects.MUSTACHE}
        given = keywords(call)
        dialect = kinds.get(quoted(given.get("template_format") or given.get("templateFormat")), dialects.FORMAT)
    elif use.name == "Template":
        dialect = _template_class(index.data(path), call, spelled(owner))
    elif use.name in ("compile", "render") and spelled(owner).lower() in _LIBRARIES:
        dialect = _LIBRARIES[spelled(owner).lower()]
    elif use.name in _LOADS and (made := _environment_for(index, use.place, last_name(owner))):
        dialect, evidence, _ = _environment_reading(index, made)
        return Reading(dialect, (_evidence_at(index, use.place, _FILLS), *evidence))
    elif use.name == "renderString" and b"nunjucks" in index.data(path):
        dialect = dialects.NUNJUCKS
    return Reading(dialect, (_evidence_at(index, use.place, _FILLS),)) if dialect else None


def _template_class(code: bytes, call: Node, module: str) -> Dialect | None:
    if module == "string" or (not module and re.search(rb"from string import [\w, (]*\bTemplate\b(?! as)", code)):
        # `substitute` fails without a value; but the preview has to show a prompt whose slots are still empty.
        return dialects.DOLLAR
    return _with_options(dialects.JINJA, call) if b"jinja2" in code else None


def _fits(dialect: Dialect, use: Use, text: str) -> bool:
    if dialect.syntax == dialects.FORMAT.syntax:
        names = text_signs.format_names(text)
        given = arguments(use.place.node)
        all_named = use.name == "format" and all(node.type == "keyword_argument" for node in given)
        # A call that lacks one of the text's fields would fail, so it is likely some other text's.
        if use.trail.doubt and (names is None or (all_named and not names <= keywords(use.place.node).keys())):
            return False
    return not use.trail.doubt or text_signs.has_marks(text, dialect)


def _replaced_by(use: Use) -> str:
    """The slot that the call replaces, with its delimiters; or what no text holds."""
    if use.is_object and use.name in ("replace", "replaceAll") and (given := arguments(use.place.node)):
        pattern = spelled(field(given[0], "pattern")).replace("\\", "")
        if _REPLACED.fullmatch(written := quoted(given[0]) or pattern):
            return written
    return "\0\0"


def _replacement(index: CodeIndex, uses: list[Use]) -> Reading:
    """With the names of the whole chain of calls, so that one which is typed into the prompt later is a slot too."""
    slots = [_REPLACED.findall(_replaced_by(use))[0] for use in uses]
    opens, _, closes = slots[0]
    for call in (link for use in uses for link in _chain(use.place.node)):
        slots += _REPLACED.findall(_replaced_by(Use(Place("", call), last_name(call), True, uses[0].trail)))
    names = list(dict.fromkeys(name for before, name, after in slots if (before, after) == (opens, closes)))
    options = {"variable_start_string": opens, "variable_end_string": closes, "replaced": names}
    return Reading(dialects.REPLACE.with_options(options), (_evidence_at(index, uses[0].place, _FILLS),))


def _chain(call: Node) -> Iterator[Node]:
    """All calls of `a.b().c().d()`, the last first."""
    while call.parent and call.parent.type in MEMBERS and call.parent.parent and call.parent.parent.type in CALLS:
        call = call.parent.parent
    link: Node | None = call
    while link and link.type in CALLS:
        yield link
        link = field(field(link, "function"), "object")


def _environments_in(index: CodeIndex, path: str) -> list[Place]:
    """The calls that set up Jinja or Nunjucks."""
    is_python = path.endswith(".py")
    if (b"jinja" if is_python else b"nunjucks") not in index.data(path):
        return []
    calls = []
    for name in _ENVIRONMENTS[:-1] if is_python else _ENVIRONMENTS:
        for _, node in index.places(path, name):
            callee = node.parent if node.parent and node.parent.type in MEMBERS else node
            if (call := callee.parent) and call.type in CALLS and last_name(call) == name:
                calls.append(Place(path, call))
    return sorted(calls, key=lambda place: place.node.start_byte)


def _environment_for(index: CodeIndex, call: Place, name: str) -> Place | None:
    """The last one before the call, or any in its file, or the one in a file that defines the same name."""
    if last_name(call.node) == "render" and call.path.endswith(".py"):
        return None
    if own := _environments_in(index, call.path):
        return next((made for made in reversed(own) if made.node.start_byte <= call.node.start_byte), own[0])
    defines = re.compile(rf"\b(?:def {re.escape(name)}\b|{re.escape(name)}\b(?:: [\w.]+)? =)".encode())
    homes = [path for path in index.holders(name) if defines.search(index.data(path))] if name else []
    found = [made for path in homes[:20] for made in _environments_in(index, path)]
    return max(found, key=lambda made: len(posixpath.commonprefix([made.path, call.path])), default=None)


def _environment_reading(index: CodeIndex, made: Place) -> Reading:
    dialect = _with_options(dialects.JINJA if made.path.endswith(".py") else dialects.NUNJUCKS, made.node)
    return Reading(dialect, (_evidence_at(index, made, mark("Its options are set here.")),))


def _with_options(dialect: Dialect, call: Node) -> Dialect:
    """Only literals count: an option that is computed keeps its default."""
    options: dict[str, Any] = {}
    for keyword, value in keywords(call).items():
        name = _JAVASCRIPT_OPTIONS.get(keyword, keyword)
        if name == "undefined" and last_name(value) == "StrictUndefined":
            options["strict_undefined"] = True
        elif name == "extensions":
            options |= dict.fromkeys(re.findall(r"\b(do|loopcontrols)\b", spelled(value)), True)
        elif name in OPTIONS and (value.type in ("true", "false") or quoted(value)):
            options[name] = quoted(value) or value.type
    with suppress(UsageError):
        return dialect.with_options(options)
    return dialect


def _loader_of(index: CodeIndex, path: str) -> tuple[Place, str] | None:
    """The environment whose loader's folder holds a template that the code doesn't name, and that folder."""
    candidates = []
    for code in dict.fromkeys([*index.holders("Loader("), *index.holders("nunjucks")]):
        home = posixpath.dirname(code)
        for made in _environments_in(index, code):
            folder = posixpath.dirname(path)
            while folder and not re.search(
                rf"[\"'/]{re.escape(posixpath.basename(folder))}/?[\"']".encode(), index.data(code)
            ):
                folder = posixpath.dirname(folder)
            if not folder and b"__file__" in index.data(code) and posixpath.dirname(path) == home:
                folder = home or "."
            if folder and (not code.endswith(".py") or "loader" in keywords(made.node)):
                candidates.append((len(posixpath.commonprefix([code, path])), made, folder))
    return max(candidates, key=lambda candidate: candidate[0])[1:] if candidates else None
