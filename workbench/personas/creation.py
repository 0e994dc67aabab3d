"""Making a persona, skill or rule where the folder's host looks for it."""

import posixpath
from collections import Counter
from collections.abc import Mapping

from workbench.files.decoding import TextFile
from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.files.write_plan import Write, carry_out
from workbench.files.yaml.loading import json_mapping
from workbench.hosts.homes import Home, NewFiles
from workbench.hosts.registry import HOSTS, PLUGIN_LISTINGS, host_of
from workbench.i18n import tr
from workbench.model.project import Project
from workbench.personas.starters import home_of, persona_home


def homes_of(tree: Tree, project: Project) -> list[Home]:
    """What can be made here. Where no host has rules for it, a new file goes beside those of its kind."""
    if homes := list(host_of(tree, project.host).homes(project)):
        return [home for home in homes if not home.is_taken(tree)]
    folder, ending = persona_home(project)
    skills = _commonest_home(project, "skill", ("skills", "/SKILL.md"))
    rules = _commonest_home(project, "rule", ("rules", ".md"))
    return [
        Home("persona", _pattern(folder, ending), fields=("name", "emoji", "description"), plain_name=False),
        Home("skill", _pattern(*skills)),
        Home("rule", _pattern(*rules), fields=("description",), fixed={"alwaysApply": True}),
    ]


def create(disk: DiskTree, files: NewFiles, picture: bytes = b"") -> list[str]:
    """All of it is written or none. Returns the paths. Raises `FileError`."""
    steps = [text_write(disk, path, text) for path, text in files.texts.items()]
    if files.picture:
        steps.append(Write(files.picture, picture))
    carry_out(disk, tr("Add {name}", name=files.path), steps)
    return [step.path for step in steps]


def registration(tree: Tree, folder: str, settings: Mapping[str, object] | None) -> dict[str, str]:
    """The new texts of the hosts' lists once a plugin has come to a folder or, without `settings`, has left it."""
    return {path: text for host in HOSTS for path, text in host.registration(tree, folder, settings).items()}


def relisted(tree: Tree, project: Project, listing: str) -> dict[str, str]:
    """The new texts of the lists that repeat what a `plugin.json` says. One that is set aside stays unlisted."""
    folder, settings = posixpath.dirname(posixpath.dirname(listing)), json_mapping(tree.text(listing))
    if not (settings and listing.endswith(PLUGIN_LISTINGS)) or project.shelf(listing):
        return {}
    texts = registration(tree, folder, settings)
    return {path: text for path, text in texts.items() if tree.exists(path) and text != tree.text(path)}


def unregister(disk: DiskTree, folder: str) -> list[str]:
    """Take a plugin that is gone out of its host's lists. Returns their paths. Raises `FileError`."""
    steps = [text_write(disk, path, text) for path, text in registration(disk, folder, None).items()]
    carry_out(disk, tr("Remove {name}", name=folder), steps)
    return [step.path for step in steps]


def text_write(tree: Tree, path: str, text: str) -> Write:
    """A file that exists keeps its encoding and line ends."""
    file = tree.read(path) if tree.exists(path) else TextFile("")
    return Write(path, file.edited(text).to_bytes(path))


def _commonest_home(project: Project, kind: str, usual: tuple[str, str]) -> tuple[str, str]:
    """`AGENTS.md` and its like are rules that lie anywhere, so they say nothing of where rules are kept."""
    paths = (path for path, file in project.files.items() if file.kind == kind)
    homes = Counter(home_of(path) for path in paths if kind == "skill" or "rules/" in path or "instructions/" in path)
    return homes.most_common(1)[0][0] if homes else usual


def _pattern(folder: str, ending: str) -> str:
    return posixpath.join(folder, "{name}" + ending)
