"""Dulwich's repository, with the storage formats that it doesn't read. Importing this takes a while."""

from pathlib import Path
from typing import Any

from dulwich.config import ConfigFile
from dulwich.refs import DictRefsContainer
from dulwich.repo import Repo

from workbench.history.reftable import read_refs

_READ_HERE = (b"refstorage", b"partialclone", b"preciousobjects", b"noop")


class GitStore(Repo):
    def __init__(self, root: Path) -> None:
        super().__init__(str(root))
        common, own = Path(self.commondir(), "reftable"), Path(self.controldir(), "reftable")
        if common.is_dir():
            # A linked worktree has its HEAD in tables of its own.
            refs: Any = read_refs(common) | (read_refs(own) if own != common else {})
            self.refs = DictRefsContainer(refs)

    def get_config(self) -> ConfigFile:
        config = super().get_config()
        for name, _ in list(config.items((b"extensions",))):
            if name.lower() in _READ_HERE:
                config.remove((b"extensions",), name)
        return config
