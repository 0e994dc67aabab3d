"""A skill among its files and its neighbours: its name, and the files that it sends the model to."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from urllib.parse import unquote

from workbench.checks.places import Hit, first_few, in_file
from workbench.files.headers import body_start
from workbench.files.lines import line_end, line_start
from workbench.files.prose import without_code, without_fences
from workbench.files.tree import Tree
from workbench.findings import Finding, apply_edits
from workbench.hosts.registry import PLUGIN_LISTINGS
from workbench.i18n import tr
from workbench.model.project import MANIFEST, Project
from workbench.personas.fields import LANGUAGE
from workbench.personas.skill_limits import field_span, is_skill, skill_findings, skill_name

_VERSION = re.compile(r"v?\d+\.\d")
_APART = re.compile(r"\.(?!agents$).+|examples?|fixtures|.+[-_]plugin")
_OWN_FOLDERS = "references?|scripts|assets"
_LINK = re.compile(r"\]\(<?(?P<path>(?![/#~])[^\s():<>?#]{1,300})(?:#[^\s()]*)?>?(?: \"[^\"\n]*\")?\)")
_SKILL_FOLDER = (
    r"\{baseDir\}|\$?\{?\{?(?<![A-Za-z_])(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH)\}?\}?|<skill[_-](?:dir|root|path)>"
)
_MENTION = re.compile(
    rf"(?:(?P<own>(?:{_SKILL_FOLDER})\"?/)|(?<![A-Za-z0-9_./}}>$~*:\\-])(?:\./)?(?=(?:{_OWN_FOLDERS})/))"
    r"(?P<path>[\w./-]{1,200}?\.[A-Za-z][A-Za-z0-9]{0,5})(?![A-Za-z0-9_/*{<\[-]|\.[A-Za-z0-9])"
)
_RUNS = re.compile(
    r"(?:\b(?:python[\d.]*|bash|sh|zsh|node|bun|deno|tsx|ruby|perl|pwsh|Rscript|[Rr]uns?|[Ee]xecute)\s|运行|执行)"
    r"[\s`\"':：]*(?:-[\w-]+\s+)*$"
)
_INSTALLS = re.compile(r"\b(?:git clone|(?:pip3?|conda|npm) install|uv sync)\b")
_SUPPOSED = re.compile(
    r"\b(?:examples?\b(?!/)|e\.g\.|such as|for instance|would|could|if (?:it |they )?(?:exists?|present|available)"
    r"|(?:creat|writ|sav|generat|add|put|stor|plac)(?:e|es|ed|ing|s)?\b(?:(?![.:;] ).){0,40}$)|例如|比如|示例|如果存在"
    r"|(?:创建|新建|写入|保存|生成|输出)[^。；：，]{0,12}$|\w=[\"']$",
    re.IGNORECASE,
)
_SUPPOSED_AFTER = re.compile(r"[^.;:]{0,60}\b(?:would|if (?:it |they )?(?:exists?|is present|present|available))\b")
_PLACEHOLDER = re.compile(
    r"[{}$*\[\]|…]|\.\.\.|(?:^|/)(?:path/to|your|my[_-]|foo|xxx|example\.|(?:file|script)?[_-]?name\.|file\.)", re.I
)


class Skills:
    def __init__(self, tree: Tree, project: Project) -> None:
        self._tree, self._project = tree, project
        self._audience = cache(self._find_audience)

    def findings(self, path: str, workspace: str = "") -> Iterator[Finding]:
        """`workspace` is the name of the opened folder, where that is known."""
        text = self._tree.text(path)
        if text is None or not is_skill(path):
            return
        folder = posixpath.basename(posixpath.dirname(path)) or workspace
        # In a plugin cache a skill lies in a folder named for its version, so any name of its own will do.
        for finding in skill_findings(path, text, skill_name(text) if _VERSION.match(folder) else folder):
            renamed = apply_edits(text, finding.fix.edits) if finding.fix else text
            yield replace(finding, fix=None) if finding.fix and self._namesakes(path, renamed) else finding
        others = self._namesakes(path, text)
        if others and others[0] < path:
            message = tr(
                "{first} and {second} are both named {name}. A host offers one, or both under that name.",
                first=others[0],
                second=path,
                name=skill_name(text),
            )
            hit = Hit("skill-duplicate", *field_span(text, "name"), message, tr("Rename one, with its folder."))
            yield in_file(hit, path, text)
        # The paths in a skill that is a link start from the file that it links to.
        # Those in a template for new skills are only examples.
        home = self._original(path)
        if (home == path or not is_skill(home)) and folder not in ("template", "skill-template"):
            yield from (in_file(hit, path, text) for hit in first_few(self._missing_files(home, text)))

    def _original(self, path: str) -> str:
        """The workspace's file that a link leads to, or else the path itself."""
        real = self._tree.real_name(path)
        parts = real.replace("\\", "/").split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        return next((each for each in endings if each in self._paths and self._tree.real_name(each) == real), path)

    @cached_property
    def _paths(self) -> frozenset[str]:
        return frozenset(self._tree.paths())

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for path in sorted(filter(is_skill, self._project.files)):
            named.setdefault(skill_name(self._tree.text(path) or ""), []).append(path)
        return named

    def _namesakes(self, path: str, text: str) -> list[str]:
        """The other skills that one host would load under the same name. A mirror of the skill is no other skill."""
        name = skill_name(text)
        return [
            other
            for other in (self._by_name.get(name, ()) if name else ())
            if self._tree.real_name(other) != self._tree.real_name(path)
            and self._audience(other) == self._audience(path)
            and (self._tree.text(other) != text or other.split("/")[:-2] == path.split("/")[:-2])
        ]

    def _find_audience(self, path: str) -> tuple[str, ...]:
        """Each plugin, package, example, host's own folder, language and version has its own skills."""
        parts = path.split("/")[:-1]
        marks = (MANIFEST, ".claude-plugin/plugin.json", "package.json", "pyproject.toml", *PLUGIN_LISTINGS)
        roots = ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
        own = [root for root in roots if any(f"{root}/{name}" in self._paths for name in marks)]
        apart = (part for part in parts[:-1] if LANGUAGE.fullmatch(part) or _APART.fullmatch(part))
        return *own, *apart, *filter(_VERSION.match, parts)

    def _missing_files(self, path: str, text: str) -> Iterator[Hit]:
        folder, start, seen = posixpath.dirname(path), body_start(text), set()
        links = list(_LINK.finditer(without_code(text), start))
        mentions = list(_mentions(text, start))
        # A skill with no scripts of its own, on a program that it installs, runs that program's scripts.
        if posixpath.join(folder, "scripts") not in self._folders and _INSTALLS.search(text):
            mentions = [match for match in mentions if match["own"] or not _is_in_fence(match)]
        for match in sorted([*links, *mentions], key=lambda match: match.start("path")):
            name = unquote(match["path"])
            target = posixpath.normpath(posixpath.join(folder, name))
            if target in seen or target.startswith("..") or _PLACEHOLDER.search(name) or not re.search(r"[./]\w", name):
                continue
            if match.re is _LINK and re.match(r"www\.|[\w-]+\.(?:com|org|net|io|cn)\b", name):
                continue
            if (match.re is _MENTION and _is_supposed(match)) or self._is_there(folder, name, match):
                continue
            seen.add(target)
            yield Hit(
                "skill-reference",
                *match.span("path"),
                tr("The skill sends the model to {name}, which isn't there.", name=name),
                tr("Add the file to the skill's folder, or correct its path."),
            )

    def _is_there(self, folder: str, name: str, match: re.Match[str]) -> bool:
        """A path may also start at the plugin or repository, or at another skill that the text names."""
        parts = folder.split("/")
        starts = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]
        if any(self._exists(start, name) for start in starts):
            return True
        if match.re is _LINK or match["own"]:
            return False
        words = set(re.findall(r"[A-Za-z0-9-]+|[^\W\x00-\x7f]+", match.string)) - {skill_name(match.string)}
        named = (path for other in words & self._by_name.keys() for path in self._by_name[other])
        return any(self._exists(posixpath.dirname(path), name) for path in named)

    def _exists(self, folder: str, name: str) -> bool:
        path = posixpath.normpath(posixpath.join(folder, name))
        return not path.startswith("..") and (self._tree.exists(path) or path in self._folders)

    @cached_property
    def _folders(self) -> set[str]:
        folders = {posixpath.dirname(path) for path in self._paths}
        return {folder[: slash.start()] for folder in folders for slash in re.finditer("/|$", folder)}


def _is_supposed(match: re.Match[str]) -> bool:
    """Whether its line gives the path as an example, or as a file to make."""
    text = match.string
    before, after = (
        text[line_start(text, match.start()) : match.start()],
        text[match.end() : line_end(text, match.end())],
    )
    return bool(_SUPPOSED.search(before) or _SUPPOSED_AFTER.match(after))


def _is_in_fence(match: re.Match[str]) -> bool:
    return not without_fences(match.string).startswith(match[0], match.start())


def _mentions(text: str, start: int) -> Iterator[re.Match[str]]:
    """Paths in the skill's own folders. In a block of code, only a script that is run counts."""
    for match in _MENTION.finditer(text, start):
        before = text[line_start(text, match.start()) : match.start()]
        in_prose = not _is_in_fence(match) and not before.endswith("](")
        is_label = re.match(r"`?\]\(", text[match.end() : match.end() + 3])
        runs = _RUNS.search(before[-200:]) or (not before.strip(" $") and match[0].startswith("./"))
        if not is_label and (match["own"] or (runs and match["path"].startswith("scripts/")) or in_prose):
            yield match
