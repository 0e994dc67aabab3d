"""One order for the prompts that are files and those that are strings."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping

from workbench.files.entry_names import split_entry
from workbench.files.tree import Tree
from workbench.hosts.code_mentions import Mentions
from workbench.hosts.contained_prompts import Contained
from workbench.hosts.file_kinds import is_repository, short_labels, skill_folders
from workbench.hosts.main_prompt import Evidence, best_first, contenders, points_of
from workbench.hosts.product import Product
from workbench.hosts.string_voice import voice_of_string
from workbench.hosts.survey import Survey
from workbench.model.project import TEMPLATE_ENDINGS

_QUOTED_IN_TAG = re.compile(r"""\{[{%][^{}\n]{0,40}["'](?:[\w./-]{0,200}/)?([\w.-]+\.\w+)["']""")
_HEAD_START = 4  # for the file that its name and includes put first
_FILE_START = 3  # a file of its own is more of a prompt than one string among many


def merge_strings(
    survey: Survey, tree: Tree, strings: Mapping[str, Contained], shipped: set[str], mentions: Mentions
) -> None:
    """Adds `strings` to the entries, and those that are `shipped` to the prompts."""
    repository = is_repository(tree.paths())
    if not (strings or repository):
        return
    files = survey.prompts
    evidence = _of_files(survey, tree, mentions) | {entry: each.evidence for entry, each in strings.items()}
    points = points_of(evidence, Product.of(tree))
    for path in files:
        points[path] += _FILE_START + _HEAD_START * (path == files[0])
    ranked = best_first({entry: points[entry] for entry in (*files, *sorted(shipped))})
    if not repository:
        # A folder of templates has an order of its own, which strings only interrupt.
        in_order = iter(files)
        ranked = [entry if entry in shipped else next(in_order) for entry in ranked]
    # A skill's references come after the skills.
    skills = skill_folders(tree.paths())
    references = {
        path for path in files if path.startswith(skills) and not path.endswith(("SKILL.md", *TEMPLATE_ENDINGS))
    }
    ranked.sort(key=lambda entry: repository and entry in references)
    survey.prompts = ranked
    survey.contenders = contenders(ranked, points) if shipped or repository else []
    others = sorted(strings.keys() - shipped, key=lambda entry: (-points[entry], entry))
    survey.entries = list(dict.fromkeys([*ranked, *survey.entries, *others]))

    for entry, each in strings.items():
        survey.imports[entry] = (each.file, *each.embedded_files)
        for path in survey.imports[entry]:
            survey.kinds.setdefault(path, "data")
    survey.labels |= _labels(list(strings))


def _of_files(survey: Survey, tree: Tree, mentions: Mentions) -> dict[str, Evidence]:
    # A template language that we can't read names its parts all the same.
    by_name = {posixpath.basename(path): path for path in reversed(survey.prompts)}
    named = {path: _QUOTED_IN_TAG.findall(tree.text(path) or "") for path in survey.prompts}
    parts = {
        path: {*survey.includes.get(path, ()), *filter(None, map(by_name.get, named[path]))} - {path} for path in named
    }
    part_names = {posixpath.basename(part) for each in parts.values() for part in each}
    skills = skill_folders(tree.paths())
    return {
        path: Evidence(
            size=sum(len(tree.text(part) or "") for part in survey.reach(path, *parts[path])),
            voice=voice_of_string(tree.text(path) or ""),
            is_sent=path in mentions.by_name,
            parts=len(parts[path]),
            is_part=posixpath.basename(path) in part_names,
            is_optional=survey.kinds[path] in ("skill", "rule") or path.startswith(skills),
        )
        for path in survey.prompts
    }


def _labels(entries: list[str]) -> dict[str, str]:
    """Such as `prompts.py#SYSTEM`: the file's short name, and the key's last step if that tells it apart."""
    pairs = {entry: split_entry(entry) for entry in entries}
    files = short_labels(sorted({file for file, _ in pairs.values()}))
    short = {entry: f"{files[file]}#{key.rpartition('.')[2]}" for entry, (file, key) in pairs.items()}
    uses = Counter(short.values())
    is_clear = {entry: uses[label] == 1 and len(label.rpartition("#")[2]) > 8 for entry, label in short.items()}
    return {entry: short[entry] if is_clear[entry] else f"{files[file]}#{key}" for entry, (file, key) in pairs.items()}
