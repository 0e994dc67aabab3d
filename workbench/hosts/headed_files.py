"""Rules, sub-agents and styles: Markdown files whose header steers the host, and whose body is sent."""

import re
from itertools import islice

from workbench.files.headers import body_start
from workbench.files.tree import Tree
from workbench.hosts.skills import Skill, read_skill
from workbench.hosts.stack_files import StackFiles
from workbench.i18n import tr
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.tracer import Node


def headed_files(files: StackFiles, root: str, *endings: str) -> list[Skill]:
    """The files below a folder, sorted by path. Their headers are read as a skill's is."""
    return [read_skill(files, path, root) for path in files.below(root) if path.endswith(endings)]


def misplaced_skills(files: StackFiles, root: str) -> list[Skill]:
    """Those that a host which looks one folder deep misses. One inside another skill is that skill's material."""
    paths = [path for path in files.below(root) if path.endswith("/SKILL.md")]
    found = tuple(path.removesuffix("SKILL.md") for path in paths if path.count("/") == root.count("/") + 2)
    deep = (path for path in paths if path.count("/") > root.count("/") + 2 and not path.startswith(found))
    return [read_skill(files, path, root) for path in deep]


def why_misplaced(skill: Skill) -> tuple[str, str]:
    """The reason and the remedy."""
    return tr("it lies too deep"), tr("Move its folder straight into {folder}.", folder=skill.root)


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def is_on(file: Skill, key: str) -> bool:
    return file.field(key).lower() == "true"


def body_of(files: StackFiles, path: str, node: Node) -> str:
    """The traced text after any header, trimmed."""
    text, source = files.text(path, node), files.tree.text(path) or ""
    lines = source.count("\n", 0, start := body_start(source))
    if start and start == len(source):
        return ""
    ends = [end.end() for end in islice(re.finditer(r"\r\n?|\n", text), lines)]
    return text[ends[-1] if ends else 0 :].strip(SPACE)


def folders_holding(tree: Tree, *names: str) -> list[str]:
    """The workspace's top, and each folder with a subfolder of one of these names, such as `.claude`."""
    marks = [f"/{name}/" for name in names]
    paths = (path for path in (*tree.paths(), *tree.ignored_paths()) if "/." in path)
    return sorted({".", *(path.partition(mark)[0] for path in paths for mark in marks if mark in path)})
