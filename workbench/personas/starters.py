"""New personas, skills and rules: the bundled starters, copies under another name, and where their files go."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass

from workbench.bundled import RESOURCES
from workbench.errors import WorkbenchError
from workbench.files.headers import body_start, header_fields
from workbench.files.tree import Tree
from workbench.hosts.homes import NewItem, slug
from workbench.model.project import Project
from workbench.personas.field_values import all_fields, set_named
from workbench.personas.twins import in_language, language_of

_ORDER = {
    "persona": ("assistant", "analyst", "editor", "tutor", "reviewer", "support", "companion", "outline"),
    "skill": ("procedure", "reference"),
    "rule": ("style", "caution"),
}
# These names say what a file is, so each of them needs a folder of its own.
_FIXED_NAMES = ("SOUL", "IDENTITY", "SKILL")


@dataclass(frozen=True)
class Starter:
    id: str
    name: str
    emoji: str
    description: str
    text: str

    def item(self, name: str, identifier: str = "", plain_name: bool = False) -> NewItem:
        """Where the identifier must be ASCII and the name has none, the starter lends its own."""
        body = self.text[body_start(self.text) :].lstrip("\n").replace(self.name, name)
        if plain_name and not (identifier or slug(name, "", ascii_only=True)):
            identifier = f"my-{self.id}"
        return NewItem(name, self.description, body, self.emoji, identifier)


def starters(language: str, kind: str = "persona") -> list[Starter]:
    """`language` is `en` or `zh_CN`."""
    found = []
    for id in _ORDER[kind]:
        text = (RESOURCES / "starters" / language / f"{id}.md").read_text(encoding="utf-8")
        fields = header_fields(text)
        found.append(Starter(id, fields["name"], fields["emoji"], fields["description"], text))
    return found


def new_path(tree: Tree, project: Project, name: str, like: str = "") -> str:
    """A free path beside `like`, or else beside most of the folder's personas."""
    folder, ending = home_of(like) if like else persona_home(project)
    stems = (slug(name) + (f"-{number}" if number > 1 else "") for number in range(1, 10_000))
    return next(path for stem in stems if not tree.exists(path := posixpath.join(folder, stem + ending)))


def persona_home(project: Project) -> tuple[str, str]:
    """The home of most of the folder's personas."""
    # An expert plugin's folder holds only its own agent.
    homes = Counter(home_of(path) for path in project.personas if not re.search(r"(?:^|/)plugins/|IDENTITY", path))
    return homes.most_common(1)[0][0] if homes else ("personas", ".md")


def home_of(path: str) -> tuple[str, str]:
    """The folder in which a file's like are kept, and what follows the name."""
    folder, file = posixpath.split(in_language(path, ""))
    if file.partition(".")[0].upper() not in _FIXED_NAMES:
        return folder, re.findall(r"(?:\.agent|\.chatmode|\.instructions)?\.\w+$|$", file)[0]
    if folder:
        return posixpath.dirname(folder), "/" + file
    return ("skills", "/" + file) if file.upper().startswith("SKILL") else ("personas", ".md")


def renamed_path(path: str, name: str) -> str:
    """The same place under another name. A file whose own name is fixed stays where it is."""
    folder, file = posixpath.split(path)
    if file.partition(".")[0].upper() in _FIXED_NAMES:
        return path
    return in_language(posixpath.join(folder, slug(name) + home_of(path)[1]), language_of(path))


def with_name(text: str, name: str) -> str:
    """The text under another name, if it has a field for one."""
    key = next((key for key in all_fields(text) if key.casefold() in ("name", "名字", "名称", "姓名")), None)
    try:
        return set_named(text, key, name) if key else text
    except WorkbenchError:
        # A name in several languages is changed in the form, where each can be seen.
        return text
