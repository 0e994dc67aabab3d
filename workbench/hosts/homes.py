"""Where a host looks for a persona, skill or rule, and the files that make a new one there."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, ClassVar, Literal, NamedTuple

from workbench.errors import FileError
from workbench.files.tree import Tree
from workbench.i18n import tr

NewKind = Literal["persona", "skill", "rule"]


class NewItem(NamedTuple):
    """What the user wants to make."""

    name: str  # as it is shown, in any language
    description: str
    body: str
    emoji: str = ""
    identifier: str = ""  # names its file or folder; without one, `name` does


class NewFiles(NamedTuple):
    path: str  # the file to edit
    texts: Mapping[str, str]  # all that is written, with `path`. A file that exists is replaced
    picture: str = ""  # where the host wants a picture of it


@dataclass(frozen=True)
class Home:
    """One thing that a host lets users make. A host whose things take several files overrides `files`."""

    is_plugin: ClassVar[bool] = False  # each is a plugin of its own, so a copy of one is made here too

    kind: NewKind
    path: str  # `{name}` stands for the identifier. Without it, there can be only one such file
    title: str = ""  # the host's own word, made with `mark`, such as "Sub-agent"
    fields: tuple[str, ...] = ("name", "description")  # the header's, of these two and `emoji`; none gives no header
    fixed: Mapping[str, Any] = field(default_factory=dict)  # further fields, such as `alwaysApply`
    plain_name: bool = True  # `name` is the identifier, in ASCII, and not the name that is shown

    def is_taken(self, tree: Tree) -> bool:
        return "{name}" not in self.path and tree.exists(self.path)

    def identifier(self, tree: Tree, item: NewItem) -> str:
        """One that is free."""
        stem = slug(item.identifier or item.name, self.kind, ascii_only=self.plain_name)
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if "{name}" not in self.path or self.is_free(tree, name))

    def is_free(self, tree: Tree, identifier: str) -> bool:
        return not tree.exists(self.path.replace("{name}", identifier))

    def files(self, tree: Tree, item: NewItem) -> NewFiles:
        """Raises `FileError` if there is no room for it."""
        if self.is_taken(tree):
            raise FileError(tr("This name is taken."), tr("Choose another name."), file=self.path)
        identifier = self.identifier(tree, item)
        known = {"name": identifier if self.plain_name else item.name, "emoji": item.emoji}
        known["description"] = item.description
        header = {**{key: known[key] for key in self.fields if known[key]}, **self.fixed}
        path = self.path.replace("{name}", identifier)
        return NewFiles(path, {path: with_header(header, item.body)})


def with_header(fields: Mapping[str, Any], body: str) -> str:
    # The window lists the hosts before it needs YAML.
    from workbench.files.yaml.spelling import entry

    lines = "".join(entry(key, value, 0) + "\n" for key, value in fields.items())
    return f"---\n{lines}---\n\n{body}" if fields else body


def slug(name: str, fallback: str = "persona", ascii_only: bool = False) -> str:
    """A file name that every system accepts. Chinese stays Chinese, unless `ascii_only`."""
    if ascii_only:
        name = re.sub(r"[^\0-\x7f]", " ", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)))
    words = "-".join(re.findall(r"[^\W_]+", name.lower()))[:60].strip("-") or fallback
    return f"{words}-{fallback}" if re.fullmatch(r"con|prn|aux|nul|(?:com|lpt)\d", words) else words
