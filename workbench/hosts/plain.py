"""An ordinary folder: which files are templates, where includes are rooted, and which entry comes first."""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar, Self

from workbench.files.prose import without_code
from workbench.files.tree import Tree
from workbench.hosts.code_mentions import Mentions, find_mentions
from workbench.hosts.file_kinds import PROMPT_FOLDER, is_candidate, is_repository, prose_kind, skill_folders
from workbench.hosts.file_places import is_guide, is_loadable_prose, place_of, voice_of
from workbench.hosts.host import Arrival, Declared, Destination, Host
from workbench.hosts.include_roots import infer_names
from workbench.hosts.shipped import find_prompts
from workbench.hosts.survey import Survey, outlined
from workbench.model.project import TEMPLATE_ENDINGS, Project
from workbench.templating.dialects import JINJA, Dialect
from workbench.templating.include_names import Names

_NAME_POINTS = {
    "system": 40, "系统": 40, "main": 25, "prompt": 15, "提示词": 15, "root": 15, "index": 15, "identity": 25,
    "soul": 20, "agent": 8, "agents": 10, "assistant": 10, "coordinator": 15, "chat": 8,
    "user": -12, "base": -8, "example": -20, "examples": -20, "suffix": -20, "subagent": -45, "old": -30, "test": -30,
}  # fmt: skip
_MOST_TAGLESS = 500
_SIDE_FOLDERS = re.compile(
    r"(^|/)(_[^/]*|partials?|fragments?|snippets?|includes?|macros?|common|shared|legacy|tests?|docs?|tools)/"
)


@dataclass(frozen=True)
class PlainFolder(Host):
    """The `Host` of a folder whose program isn't known."""

    tree: Tree
    dialect: ClassVar = JINJA

    @classmethod
    def detect(cls, tree: Tree) -> Self:
        return cls(tree)

    def survey(self, dialect: Dialect, declared: Declared) -> Survey:
        survey, mentions = _classify(self.tree, dialect, declared.templates, declared.verbatim)
        _rank(survey, self.tree, tuple(folder + "/" for folder in declared.inner))
        find_prompts(survey, self.tree, declared, mentions)
        _mark_fragments(survey)
        return survey

    def destination(self, arrival: Arrival, project: Project) -> Destination:
        beside = [path.split("/")[:-2] for path, file in project.files.items() if file.kind == "skill"]
        home = "/".join(next(filter(None, beside), ["skills"])) if arrival.is_skill else "plugins"
        return Destination(f"{home}/{arrival.name}")


def _classify(
    tree: Tree, dialect: Dialect, declared: Collection[str], verbatim: Collection[str]
) -> tuple[Survey, Mentions]:
    paths = tree.paths()
    repository = is_repository(paths)
    survey = Survey("plain", Names.from_roots(dialect.roots), guessed=True)
    skills = skill_folders(paths)
    templates, plain_prose = [path for path in declared if tree.exists(path)], []
    for path in paths:
        if not (is_candidate(path) or (repository and _is_bare_prompt(tree, path))):
            continue
        if path in declared or path in verbatim:
            continue
        if path.lower().endswith(TEMPLATE_ENDINGS):
            if not (repository and re.search(r"\.(html?|css|js|py|ya?ml|conf|sh|toml)\.\w+$", path)):
                templates.append(path)
        elif (text := tree.text(path)) is None:
            survey.kinds[path] = "document"
        elif kind := prose_kind(path, text):
            survey.kinds[path] = kind
        elif path.startswith(skills):
            survey.kinds[path] = "document"
        elif has_jinja(text, dialect) and (not repository or not re.match(r"docs?/|\.github/", path)):
            templates.append(path)
        else:
            plain_prose.append(path)

    folders = {posixpath.dirname(path) for path in templates}
    below = folders - {""}
    loadable = [p for p in (*templates, *plain_prose) if place_of(p) in ("", "examples") and not is_guide(p)]
    mentions = find_mentions(tree, loadable)
    documents = [
        path
        for path in plain_prose
        if not repository
        or PROMPT_FOLDER.search(path)
        or posixpath.dirname(path) in below
        or (path in mentions.by_name and (is_loadable_prose(path) or voice_of(tree.text(path) or "").to_model))
    ]
    survey.kinds.update(dict.fromkeys(documents, "document"))
    # Beside templates, the host renders a file even if it has no tags yet. A whole library of notes is something else.
    if folders and len(documents) <= _MOST_TAGLESS:
        templates += documents
    survey.kinds.update(dict.fromkeys(templates, "entry"))
    if not dialect.roots:
        survey.names, survey.root_above = infer_names(tree, [outlined(tree, path, dialect) for path in templates])
    survey.add_templates(tree, dialect, templates)
    return survey, mentions


def _is_bare_prompt(tree: Tree, path: str) -> bool:
    """Prose in a file without an ending, in a folder of prompts."""
    folder, _, name = path.rpartition("/")
    if "." in name or name.isupper() or not PROMPT_FOLDER.search(posixpath.basename(folder)) or tree.is_private(path):
        return False
    from workbench.hosts.string_voice import voice_of_string

    voice = voice_of_string(tree.text(path) or "")
    return voice.is_prose and not voice.is_foreign


def has_jinja(text: str, dialect: Dialect) -> bool:
    """Braces in code samples don't make a template."""
    if dialect.block_start_string in text:
        return True
    starts = [start for start in dialect.tag_starts if start in text]
    prose = without_code(text) if starts and len(text) < 500_000 else text
    return any(start in prose for start in starts)


def _rank(survey: Survey, tree: Tree, inner: tuple[str, ...]) -> None:
    """Nothing is hidden, and being included counts for little: many a real entry is."""
    included = Counter(target for targets in survey.includes.values() for target in targets)
    tags = (tag for source in survey.sources.values() if source for tag in source.outline.includes)
    extended = {survey.names.resolve(name, tree) for tag in tags if tag.kind != "include" for name in tag.names}

    skills = skill_folders(tree.paths())

    def points(path: str) -> float:
        name = posixpath.basename(path)
        words = re.findall(r"[a-z]+|系统|提示词", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.rpartition(".")[0]).lower())
        source, size = survey.sources.get(path), len(tree.text(path) or "")
        score = sum(_NAME_POINTS.get(word, -6) for word in words) + 2 * math.log2(size + 1) - 3 * path.count("/")
        score += (
            25 * (path in survey.sources) + 8 * bool(source and source.sites) + 12 * (survey.kinds[path] == "persona")
        )
        score += 6 * min(4, len(survey.includes.get(path, ()))) - 12 * (included[path] > 0) - 25 * (path in extended)
        # `system_long.j2`, which includes `system.j2`, is a variant of it.
        stems = [posixpath.basename(target).partition(".")[0] for target in survey.includes.get(path, ())]
        score -= 35 * any(name.startswith((stem + "_", stem + "-")) for stem in stems)
        # What belongs to a workspace further down needs that one's settings.
        score -= 60 * path.startswith(inner)
        # A skill's references come after the skills.
        score -= 60 * (path.startswith(skills) and name != "SKILL.md" and not name.endswith(TEMPLATE_ENDINGS))
        return score - 30 * bool(name.startswith("_") or _SIDE_FOLDERS.search(path)) - 100 * (size == 0)

    survey.entries = sorted(survey.kinds, key=lambda path: (-points(path), path))


def _mark_fragments(survey: Survey) -> None:
    included = survey.included()
    for path in survey.kinds.keys() - survey.prompts:
        is_part = path in included or path in survey.strays or _SIDE_FOLDERS.search(path)
        if survey.kinds[path] == "entry" and is_part:
            survey.kinds[path] = "fragment"
