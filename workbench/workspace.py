"""The facade: what the command line does, for Python programs."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from types import TracebackType
from typing import ParamSpec, Self, TypeVar

from workbench.errors import UsageError
from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.worker import Worker

P = ParamSpec("P")
T = TypeVar("T")


class Workspace:
    """A folder of prompt files. Templates run in a worker process, within the limits; errors are `WorkbenchError`.

    `allow` lists folders outside it that may be read.
    """

    def __init__(self, folder: str | os.PathLike[str], allow: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.folder = Path(os.path.realpath(folder))
        if not self.folder.is_dir():
            raise UsageError(tr("This folder doesn't exist."), tr("Check its name."), file=os.fspath(folder))
        self.allowed = tuple(Path(os.path.realpath(path)) for path in allow)
        self._worker = Worker("workbench.stack.assemble")
        self._worker.start()

    def tree(self, at: str | None = None) -> Tree:
        """The files on disk now, or those of a version, a git ref or another folder."""
        if at is None:
            return DiskTree(self.folder, self.allowed)
        from workbench.history.revisions import resolve

        return resolve(self.folder, at, self.allowed)

    def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self._worker.run(job, *args, **kwargs)

    def stream(self, job: Callable[P, Iterator[T]], *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        return self._worker.stream(job, *args, **kwargs)

    def close(self) -> None:
        """End the worker. It also ends with the program."""
        self._worker.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
