"""Telling an ordinary folder's prompts from its fragments, docs, tests, guides and other templates."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection
from enum import Enum, auto
from typing import TYPE_CHECKING

from workbench.deferred import Deferred
from workbench.files.tree import Tree
from workbench.hosts.code_mentions import Mentions
from workbench.hosts.code_scan import shipped_code
from workbench.hosts.file_kinds import PROMPT_FOLDER, is_repository, skill_folders
from workbench.hosts.file_places import (
    in_fragment_place,
    is_guide,
    is_loadable_prose,
    is_prose_template,
    makes_no_prose,
    place_of,
    speaks_of_models,
    voice_of,
)
from workbench.hosts.host import Declared
from workbench.hosts.survey import Survey
from workbench.model.project import TEMPLATE_ENDINGS

# Loading the search of code takes longer than surveying a folder that has none.
if TYPE_CHECKING:
    import workbench.hosts.contained_prompts
    import workbench.hosts.merged_ranking
    from workbench.hosts.contained_prompts import Contained
else:
    workbench = Deferred("workbench")

_ENTRY_NAME = re.compile(r"system|main|user|prompt|系统|提示词", re.IGNORECASE)
_NOTE = re.compile(r"(GUIDANCE|GUIDE|NOTES|TODO|USAGE|SECURITY|SUPPORT|INSTALL|ROADMAP|ARCHITECTURE|FAQ)\.md")
_TRIAL = re.compile(r"(^|/)(evals?|cases)/|benchmark[^/]*#|#tests?[._]", re.IGNORECASE)
_EXAMPLE_FILE = re.compile(r"(^|/)(example|demo|sample)s?([._-][^/]*)$")
_SYSTEM_PROMPT = re.compile(r"system[_-]?(prompt|message)|系统提示词", re.IGNORECASE)


class _Role(Enum):
    """A folder's prompts are of the first role that any of its files has."""

    PRODUCT = auto()
    INNER = auto()  # it needs the settings of a workspace further down
    EXAMPLE = auto()
    GUIDE = auto()  # for the agents that work on the repository
    ASIDE = auto()  # docs, tests and the manifest's values, in a folder that isn't a repository
    NEVER = auto()


def find_prompts(survey: Survey, tree: Tree, declared: Declared, mentions: Mentions) -> None:
    """Sets the survey's `prompts` and `strays`. Its entries are ranked already.

    In doubt a file is a prompt, because an edit to any other counts as no change.
    """
    roles = _roles(survey, tree, declared, mentions)
    has_code = is_repository(tree.paths()) or bool(shipped_code(tree))
    contained = workbench.hosts.contained_prompts.contained_prompts(tree) if has_code else {}
    strings = {entry: each for entry, each in contained.items() if each.file not in declared.verbatim}
    string_roles = {entry: _role_of_string(entry, each, declared) for entry, each in strings.items() if each.is_prompt}
    every_role = (*roles.values(), *string_roles.values())
    best = min((role for role in every_role if role != _Role.NEVER), key=lambda role: role.value, default=None)
    shipped = [path for path in survey.entries if roles[path] == best]
    includers = _includers(survey)
    strays = _strays(survey, tree, shipped[1:], includers, mentions)
    alone = {path for path in shipped if _stands_alone(path, includers.get(path, ()), mentions)} - strays
    alone.update(shipped[:1])
    # Only a test includes it, or it is part of a circle.
    reached = survey.reach(*alone, *strays)
    alone.update(path for path in shipped if path not in reached and not in_fragment_place(path))
    survey.prompts = [path for path in shipped if path in alone]
    survey.strays = strays
    if has_code:
        unsearched = workbench.hosts.contained_prompts.unsearched_files(tree)
        survey.findings += (each for each in unsearched if each.file not in declared.verbatim)
        shipped_strings = {entry for entry, role in string_roles.items() if role == best}
        workbench.hosts.merged_ranking.merge_strings(survey, tree, strings, shipped_strings, mentions)


def _role_of_string(entry: str, string: "Contained", declared: Declared) -> _Role:
    if entry.startswith(tuple(folder + "/" for folder in declared.inner)):
        return _Role.INNER
    # The tasks of an evaluation are tests. Its judge has a prompt of its own.
    is_task = _TRIAL.search(entry) and not (string.evidence.is_sent or string.evidence.voice.gives_role)
    is_example = place_of(string.file) == "examples" or _EXAMPLE_FILE.search(string.file)
    return _Role.EXAMPLE if is_task or is_example else _Role.PRODUCT


def _roles(survey: Survey, tree: Tree, declared: Declared, mentions: Mentions) -> dict[str, _Role]:
    paths = tree.paths()
    repository = is_repository(paths)
    has_contributors = repository or "CONTRIBUTING.md" in paths
    charts = tuple(path.removesuffix("Chart.yaml") + "templates/" for path in paths if path.endswith("Chart.yaml"))
    skills, inner = skill_folders(paths), tuple(folder + "/" for folder in declared.inner)
    souls = {posixpath.dirname(path) for path in paths if posixpath.basename(path) in ("SOUL.md", "IDENTITY.md")}
    voices = {path: voice_of(tree.text(path) or "") for path in survey.entries}
    # If one file addresses a model, the files of its kind beside it count as prompts too.
    vouched = {_shelf(path) for path in survey.entries if voices[path].to_model}
    aside = _Role.NEVER if repository else _Role.ASIDE

    def is_subject(path: str) -> bool:
        """A library of prompts has folders such as `testing/` and `docs/` too."""
        is_listed = survey.kinds[path] in ("persona", "skill", "rule") or path.startswith(skills)
        if not repository:
            return is_listed or voices[path].to_model or path.lower().endswith(TEMPLATE_ENDINGS)
        if place_of(path) == "tests":
            return is_listed and "/test/" not in f"/{path}"
        return voices[path].to_model and PROMPT_FOLDER.search(posixpath.dirname(path)) is not None

    def role(path: str) -> _Role:
        folder, name = posixpath.split(path)
        place, voice = place_of(path), voices[path]
        is_prose = survey.kinds[path] in ("persona", "skill", "rule")
        if path in declared.templates:
            return _Role.PRODUCT
        if path.startswith(charts) or (not is_prose and makes_no_prose(path, voice, repository)):
            return _Role.NEVER
        if path.startswith(inner):
            return _Role.INNER
        if place == "fixtures" or (place in ("tests", "docs") and not is_subject(path)):
            return aside
        if has_contributors and folder not in souls and is_guide(path):
            return _Role.GUIDE if is_prose or path.startswith(skills) or PROMPT_FOLDER.search(path) else aside
        if path.startswith(skills):
            if not (is_prose or ".md" in name or PROMPT_FOLDER.search(name)):
                return aside
        elif not (is_prose or voice.to_model or folder in souls):
            is_named = path in mentions.by_name
            if _NOTE.fullmatch(name) and not is_named:
                return aside
            is_told = speaks_of_models(path) or _shelf(path) in vouched or (is_named and is_loadable_prose(path))
            if repository and not (is_told or is_prose_template(path, voice)):
                return aside
        return _Role.EXAMPLE if place == "examples" and repository else _Role.PRODUCT

    return {path: role(path) for path in survey.entries}


def _shelf(path: str) -> tuple[str, str]:
    return posixpath.dirname(path), posixpath.splitext(path)[1]


def _includers(survey: Survey) -> dict[str, list[str]]:
    """A name that is wholly computed could be any file, so it makes a fragment of none."""
    includers: dict[str, list[str]] = {}
    for path, targets in survey.includes.items():
        for target in set(targets) - survey.maybe_included.get(path, set()) - {path}:
            includers.setdefault(target, []).append(path)
    return includers


def _stands_alone(path: str, includers: Collection[str], mentions: Mentions) -> bool:
    if not includers:
        return True
    stem = posixpath.basename(path).partition(".")[0]
    if path in mentions.by_name:
        return True
    if in_fragment_place(path) or re.search(r"base|layout", stem, re.IGNORECASE):
        return False
    # `system_long.j2`, which includes `system.j2`, is a variant of it.
    names = [posixpath.basename(other) for other in includers]
    has_variant = any(name.startswith((stem + "_", stem + "-")) for name in names)
    # Code may hold a single word, such as `tools`, for any reason.
    is_telling = "_" in stem or "-" in stem or posixpath.basename(path) in names
    return has_variant or (is_telling and path in mentions.by_stem) or _SYSTEM_PROMPT.fullmatch(stem) is not None


def _strays(
    survey: Survey, tree: Tree, paths: list[str], includers: dict[str, list[str]], mentions: Mentions
) -> set[str]:
    """Fragments that nothing includes or loads. A host may render any file by itself, so it takes evidence."""
    included = Counter(map(posixpath.dirname, includers))
    files = Counter(posixpath.dirname(path) for path in survey.sources if not survey.includes[path])
    homes = {posixpath.dirname(path) for others in includers.values() for path in others if path not in includers}

    def is_stray(path: str) -> bool:
        folder, name = posixpath.split(path)
        if path in includers or path in mentions.by_name or path in mentions.by_stem or survey.kinds[path] != "entry":
            return False
        if includers and in_fragment_place(path):
            return True
        among_fragments = folder not in homes and 0 < files[folder] <= 2 * included[folder]
        like_a_prompt = survey.includes[path] or _ENTRY_NAME.search(name) or voice_of(tree.text(path) or "").to_model
        return among_fragments and not like_a_prompt

    return set(filter(is_stray, paths))
