"""One version of a workspace, and how it is written in a commit message."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from workbench.i18n import tr, trn

Kind = Literal["opened", "saved", "outside", "manual", "before-restore", "unsaved", "restored", "reattached"]

_TRAILER = "\n\nWorkbench: "
_RELEASE = re.compile(r"\d+\.\d+\.\d+\S*")  # every plugin of a cache has such a folder, so it says little


@dataclass(frozen=True)
class Version:
    """`paths` changed since the version before. `listing` names the record of the files that existed but weren't kept.

    `source` is the title of what a restore went back to, or the folder that a reattached history came from.
    """

    id: str
    time: datetime
    kind: Kind
    name: str = ""
    paths: tuple[str, ...] = ()
    listing: str = ""
    source: str = ""
    # Where each link on the way to a file led. None in a version from before links and permissions were kept.
    links: Mapping[str, str] | None = field(default=None, compare=False)
    modes: Mapping[str, int] = field(default_factory=dict, compare=False)  # the permissions that aren't the usual

    @property
    def short_id(self) -> str:
        return self.id[:8]

    @property
    def is_repeat(self) -> bool:
        """It was kept before a restore, and holds just what the version before it does. Lists leave it out."""
        return self.kind == "before-restore" and not (self.paths or self.name)

    @property
    def title(self) -> str:
        if self.name:
            return self.name
        files = trn("{n} file", "{n} files", len(self.paths))
        if len(self.paths) == 1:
            *folders, name = self.paths[0].split("/")
            files = "/".join([*[folder for folder in folders if not _RELEASE.fullmatch(folder)][-1:], name])
        titles = {
            "opened": tr("First opened"),
            "saved": tr("Saved {files}", files=files),
            "outside": tr("Changed outside: {files}", files=files),
            "before-restore": tr("Before restoring {source}", source=self.source),
            "unsaved": tr("Unsaved edits before restoring {source}", source=self.source),
            "restored": tr("Restored {source}", source=self.source),
            "reattached": tr("Moved from {source}", source=self.source),
        }
        return titles.get(self.kind, tr("Saved version"))


def commit_message(version: Version) -> bytes:
    """A subject for people who read the repository with git, and one line of JSON for us."""
    keys = "kind", "name", "paths", "listing", "source", "modes"
    fields = {key: value for key in keys if (value := getattr(version, key))}
    if version.links is not None:
        fields["links"] = version.links
    return f"{version.title}{_TRAILER}{json.dumps(fields)}\n".encode("utf-8", "replace")


def parse_commit(name: str, seconds: int, message: bytes) -> Version:
    """A commit that somebody made with git counts as a version named by its subject."""
    text = message.decode("utf-8", "replace")
    time = datetime.fromtimestamp(seconds).astimezone()
    try:
        fields = json.loads(text.rpartition(_TRAILER)[2])
        texts = {key: str(fields.get(key, "")) for key in ("name", "listing", "source")}
        paths, links, modes = tuple(fields.get("paths", ())), fields.get("links"), fields.get("modes", {})
        return Version(name, time, fields["kind"], paths=paths, links=links, modes=modes, **texts)
    except (ValueError, KeyError, AttributeError):
        return Version(name, time, "manual", text.partition("\n")[0])
