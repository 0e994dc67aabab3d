"""The facade: what the command line does, for Python programs."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, ParamSpec, Self, TypedDict, TypeVar, Unpack

from workbench import jobs
from workbench.errors import UsageError, failure
from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.selection import Selection
from workbench.worker.client import Worker

# Each method imports what it needs, so that a command starts without the others' libraries.
if TYPE_CHECKING:
    from workbench.diff.tree_diff import CombinationDiff
    from workbench.findings import Finding
    from workbench.history.operations import Versions
    from workbench.matrix.table import Cell
    from workbench.model.assembly import Assembly
    from workbench.model.project import Project
    from workbench.personas.plain_persona import Outline
    from workbench.trials.results import Results
    from workbench.why.answers import Explanation

P = ParamSpec("P")
T = TypeVar("T")

Values = Mapping[str, Any] | None


class Choices(TypedDict, total=False):
    """The command line's options of the same names. `snapshot` is a snapshot's text, not its path."""

    at: str | None
    entry: str | None
    scenario: str | None
    persona: str | None
    without: Iterable[str]
    dialect: str | None
    jinja: Mapping[str, Any]
    samples: bool
    tokenizer: str
    snapshot: str | None


class Workspace:
    """A folder of prompt files. Templates run in a worker process, within the limits; errors are `WorkbenchError`.

    `allow` lists folders outside it that may be read.
    """

    def __init__(self, folder: str | os.PathLike[str], allow: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.folder = Path(os.path.realpath(folder))
        if not self.folder.is_dir():
            raise UsageError(tr("This folder doesn't exist."), tr("Check its name."), file=os.fspath(folder))
        self.allowed = tuple(Path(os.path.realpath(path)) for path in allow)
        self._worker = Worker(jobs.assemble)
        self._worker.start()

    def inspect(self, **choices: Unpack[Choices]) -> "Project":
        """What was discovered: entries, modes, slots and files."""
        tree, selection = self._choose(None, choices)
        return self.run(jobs.discover, tree, selection, every_entry=not selection.entry)

    def render(self, values: Values = None, **choices: Unpack[Choices]) -> "Assembly":
        """The prompt, with its messages, tools, spans and layers. `values` holds modes and slots alike."""
        assembly = self.run(jobs.assemble, *self._choose(values, choices))
        if assembly.error:
            raise failure(assembly.error)
        return assembly

    def request(self, format: str, model: str, values: Values = None, **choices: Unpack[Choices]) -> dict[str, Any]:
        """The body of a provider's request: `format` is anthropic, openai or openai-responses."""
        from workbench.providers.requests import build_request

        return build_request(self.render(values, **choices), format, model)

    def freeze(self, values: Values = None, **choices: Unpack[Choices]) -> str:
        """A snapshot of the frozen layers, to pass as `snapshot` later."""
        return self.run(jobs.freeze, *self._choose(values, choices))

    def explain(self, name: str, values: Values = None, **choices: Unpack[Choices]) -> "Explanation":
        """Why a file, slot, skill, tool or layer is in or out."""
        from workbench.why.answers import Question

        return self.run(jobs.explain, *self._choose(values, choices), Question(name))

    def matrix(
        self, values: Values = None, *, axes: Sequence[str] = (), **choices: Unpack[Choices]
    ) -> "list[tuple[Mapping[str, str], Cell]]":
        """Each combination's modes, and its cell. A mode in `values` is pinned; `axes` names more to vary."""
        from workbench.matrix.whole_matrix import TokenCounter, survey
        from workbench.sweep.axes import axes_of

        tree, selection = self._choose(values, choices)
        project = self.run(jobs.discover, tree, selection)
        with TokenCounter(selection.tokenizer) as counter:
            matrix, _ = survey(self, tree, selection, axes_of(project, selection, axes), counter, with_coverage=False)
        return [(dict(matrix.combination(index).modes), cell) for index, cell in enumerate(matrix.cells) if cell]

    def check(
        self, values: Values = None, *, axes: Sequence[str] = (), **choices: Unpack[Choices]
    ) -> "tuple[Finding, ...]":
        """The findings of every combination, errors first."""
        from workbench.checks.runaways import check_in_worker

        return check_in_worker(self.stream, *self._choose(values, choices), axes).findings

    def diff(
        self, since: str, values: Values = None, *, axes: Sequence[str] = (), **choices: Unpack[Choices]
    ) -> "list[CombinationDiff]":
        """Each combination of the REV `since`, against the files on disk or those `at` another REV."""

        return list(self.stream(jobs.compare_combinations, self.tree(since), *self._choose(values, choices), axes))

    @property
    def versions(self) -> "Versions":
        """The history, with `list()`, `save(name)` and `restore(rev)`."""
        from workbench.history.operations import Versions

        return Versions(self.folder, self.allowed, lambda tree: self.run(jobs.prompt_files, tree))

    def persona(self, path: str, changes: Mapping[str, str] | None = None) -> "Outline":
        """A persona's fields and sections, after `changes` to its fields are saved."""
        from workbench.personas.plain_persona import edit_persona, outline

        return outline(edit_persona(DiskTree(self.folder, self.allowed).locate(path), changes or {}).text)

    def run_trials(
        self,
        model: str,
        endpoint: str | None = None,
        *,
        runs: int = 1,
        afresh: bool = False,
        **choices: Unpack[Choices],
    ) -> "Results":
        """Send the manifest's trials to a model. `endpoint` is a base URL, or the name of a saved endpoint."""
        from workbench.providers.endpoints import checked, find_endpoint
        from workbench.settings import Settings
        from workbench.trials.reply_store import ReplyStore
        from workbench.trials.run_plan import Side
        from workbench.trials.runner import carry_out

        tree, selection = self._choose(None, choices)
        server = checked(replace(find_endpoint(Settings.for_user(), endpoint, model), model=model))
        sides = [Side(choices.get("at") or tr("Working copy"), tree, selection, selection.persona)]
        plan = self.run(jobs.plan_workspace, tree, selection, sides, server, ReplyStore.of(self.folder), runs)
        return carry_out(plan, afresh)

    def _choose(self, values: Values, choices: Choices) -> tuple[Tree, Selection]:
        given: dict[str, Any] = {**choices, "without": frozenset(choices.get("without", ()))}
        values = dict(values or {})
        nulls = frozenset(name for name, value in values.items() if value is None)
        return self.tree(given.pop("at", None)), Selection(values=values, nulls=nulls, **given)

    # The three methods below serve the command line, and may change between releases.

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
