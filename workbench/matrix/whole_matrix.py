"""The whole matrix in one call, for the command line and for programs."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Self

from workbench import jobs
from workbench.errors import LimitError
from workbench.files.tree import Tree
from workbench.matrix.batches import Depth, MatrixPass
from workbench.matrix.table import Cell, Matrix
from workbench.model.selection import Selection
from workbench.sweep.axes import Axis
from workbench.why.coverage import Coverage
from workbench.worker.client import Worker

_WAITING_BYTES = 64 * 1024**2


class TokenCounter:
    """Counts in a process of its own. Loading a vocabulary takes as long as hundreds of renders, so start it first."""

    def __init__(self, tokenizer: str) -> None:
        self._tokenizer = tokenizer
        self._worker, self._thread = Worker(), ThreadPoolExecutor(1)
        self._asked: list[tuple[list[str], Future[list[int]]]] = []
        self._waiting = 0
        self._worker.start()
        self.add({"": b"warm"})

    def add(self, texts: Mapping[str, bytes]) -> None:
        future = self._thread.submit(self._worker.run, jobs.count_encoded, list(texts.values()), self._tokenizer)
        self._asked.append((list(texts), future))
        self._waiting += sum(map(len, texts.values()))
        if self._waiting > _WAITING_BYTES:
            future.result()
            self._waiting = 0

    def counts(self) -> dict[str, int]:
        """The tokens of each text that was added, by its key."""
        return {key: n for keys, future in self._asked for key, n in zip(keys, future.result(), strict=True)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._worker.kill()


def whole_matrix(
    worker: Worker,
    tree: Tree,
    selection: Selection,
    axes: tuple[Axis, ...],
    counter: TokenCounter | None = None,
    with_coverage: bool = True,
) -> tuple[Matrix, Coverage | None]:
    """With a `counter` it is several times faster, but the cells hold no problems and no parts but their tools."""
    sweep = MatrixPass(tree, selection, axes, Depth.UNCOUNTED if counter else Depth.DETAILED)
    while not sweep.finished:
        try:
            batch = worker.run(jobs.render_cells, sweep.order())
        except LimitError as error:
            sweep.fail(error)
            with_coverage = False
        else:
            sweep.take(batch)
            if counter:
                counter.add(batch.texts)
    coverage = None
    if with_coverage:
        with suppress(LimitError):
            coverage = worker.run(jobs.coverage_of, tree, selection)
    if counter:
        counts = counter.counts()
        sweep.cells = [_counted(cell, counts) if cell and cell.uncounted else cell for cell in sweep.cells]
    return sweep.matrix(), coverage


def _counted(cell: Cell, counts: Mapping[str, int]) -> Cell:
    request = sum(counts[key] for key in cell.uncounted)
    return replace(cell, tokens=counts[cell.sha256], request_tokens=request, uncounted=())
