"""The facade: every operation on a folder, for Python programs and for the command line alike."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

from workbench import jobs
from workbench.errors import UsageError, WorkbenchError, failure
from workbench.files.disk import DiskTree
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.model.project import MANIFEST
from workbench.model.selection import Selection
from workbench.tokens import DEFAULT_TOKENIZER
from workbench.worker.client import Worker

# Each method imports what it needs, so that a command starts without the others' libraries.
if TYPE_CHECKING:
    from workbench.captures.outcome import Match
    from workbench.captures.reading import CaptureSource
    from workbench.checks.report import Report
    from workbench.diff.outcome import TreeDiff
    from workbench.diff.sections import Section
    from workbench.findings import Finding
    from workbench.history.operations import Versions
    from workbench.matrix.table import Cell, Matrix
    from workbench.model.assembly import Assembly
    from workbench.model.project import Project
    from workbench.personas.plain_persona import Outline
    from workbench.providers.endpoints import Endpoint
    from workbench.trials.results import Results
    from workbench.trials.run_plan import Plan
    from workbench.why.answers import Explanation
    from workbench.why.coverage import Coverage

Values = Mapping[str, Any] | None


class Choices(TypedDict, total=False):
    """The command line's options of the same names."""

    at: str | None
    entry: str | None
    scenario: str | None
    persona: str | None
    without: Iterable[str]
    host: str | None
    dialect: str | None
    jinja: Mapping[str, Any]
    samples: bool
    tokenizer: str
    snapshot: str | None  # its text, not its path
    typed: Mapping[str, str]  # values as `--set` takes them: text that is read as each slot's type


class Workspace:
    """A folder of prompt files. Templates run in a worker process, within the limits; errors are `WorkbenchError`.

    `allow` lists folders outside it that may be read.
    """

    def __init__(self, folder: str | os.PathLike[str], allow: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.folder, self.allowed = _real_folder(folder), tuple(map(_real_folder, allow))
        self.remarks: list[str] = []  # what the last call has to say besides its result, such as a likely slip
        self._worker = Worker(jobs.load_engine)
        self._worker.start()

    def inspect(self, values: Values = None, **choices: Unpack[Choices]) -> "Project":
        """What was discovered: entries, modes, slots and files."""
        tree, selection, _ = self._choose(values, choices)
        return self._worker.run(jobs.discover, tree, selection, every_entry=not selection.entry)

    def render(self, values: Values = None, **choices: Unpack[Choices]) -> "Assembly":
        """The prompt, with its messages, tools, spans and layers. `values` holds modes and slots alike."""
        tree, selection, _ = self._choose(values, choices)
        assembly = self._worker.run(jobs.assemble, tree, selection)
        if assembly.error:
            raise failure(assembly.error)
        return assembly

    def request(self, format: str, model: str, values: Values = None, **choices: Unpack[Choices]) -> dict[str, Any]:
        """The body of a provider's request: `format` is anthropic, openai or openai-responses."""
        from workbench.providers.requests import build_request

        return build_request(self.render(values, **choices), format, model)

    def freeze(self, values: Values = None, **choices: Unpack[Choices]) -> str:
        """A snapshot of the frozen layers, to pass as `snapshot` later."""
        tree, selection, _ = self._choose(values, choices)
        return self._worker.run(jobs.freeze, tree, selection)

    def explain(self, name: str, values: Values = None, **choices: Unpack[Choices]) -> "Explanation":
        """Why a file, slot, skill, tool or layer is in or out."""
        from workbench.why.answers import Question

        tree, selection, _ = self._choose(values, choices)
        return self._worker.run(jobs.explain, tree, selection, Question(name))

    def matrix(
        self, values: Values = None, *, axes: Sequence[str] = (), **choices: Unpack[Choices]
    ) -> "list[tuple[Mapping[str, str], Cell]]":
        """Each combination's modes, and its cell. A mode in `values` is pinned; `axes` names more to vary."""
        matrix, _ = self.matrix_table(values, axes=axes, coverage=False, **choices)
        return [(dict(matrix.combination(index).modes), cell) for index, cell in enumerate(matrix.cells) if cell]

    def check(
        self, values: Values = None, *, axes: Sequence[str] = (), **choices: Unpack[Choices]
    ) -> "tuple[Finding, ...]":
        """The findings of every combination, errors first."""
        return self.check_report(values, axes=axes, **choices).findings

    def diff(
        self, since: str, values: Values = None, *, axes: Sequence[str] = (), **choices: Unpack[Choices]
    ) -> "TreeDiff":
        """The REV `since` against the files on disk, or those `at` another REV: a list of cases, with `unrendered`."""
        from workbench.diff.outcome import TreeDiff

        return TreeDiff(self._worker.stream(jobs.compare_combinations, *self._choose_two(since, values, choices), axes))

    def match(
        self, capture: "CaptureSource", values: Values = None, *, request: int | None = None, **choices: Unpack[Choices]
    ) -> "Match":
        """What made a captured request, given as text, a `Path` or data. `request` picks one of several, from 1."""
        from workbench.captures.outcome import Match
        from workbench.captures.reading import capture_from

        chosen = capture_from(capture, request)
        tree, selection, _ = self._choose(values, choices)
        found = self._worker.stream(jobs.match_capture, tree, chosen, selection, self.folder, self.allowed)
        return [item for item in found if isinstance(item, Match)][-1]

    @property
    def versions(self) -> "Versions":
        """The history, with `list()`, `save(name)` and `restore(rev)`."""
        from workbench.history.operations import Versions

        return Versions(
            self.folder,
            self.allowed,
            lambda tree: self._worker.run(jobs.prompt_files, tree),
            lambda tree: self._worker.stream(jobs.detected_dialects, tree),
        )

    def persona(self, path: str, changes: Mapping[str, str] | None = None) -> "Outline":
        """A persona's fields and sections, after `changes` to its fields are saved."""
        from workbench.personas.plain_persona import edit_persona, outline

        return outline(edit_persona(self._disk().locate(path), changes or {}).text, path)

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
        from workbench.providers.endpoints import endpoint_for
        from workbench.trials.runner import carry_out

        return carry_out(self.plan_trials(endpoint_for(endpoint, model=model), runs=runs, **choices), afresh)

    # The methods from here to `close` give the command line its further detail, and may change between releases.

    def tree(self, at: str | None = None) -> Tree:
        """The files on disk now, or those of a version, a git ref or another folder."""
        if at is None:
            return self._disk()
        from workbench.history.revisions import resolve

        return resolve(self.folder, at, self.allowed)

    def matrix_table(
        self,
        values: Values = None,
        *,
        axes: Sequence[str] = (),
        coverage: bool = True,
        detailed: bool = False,
        **choices: Unpack[Choices],
    ) -> "tuple[Matrix, Coverage | None]":
        from workbench.matrix.whole_matrix import TokenCounter, whole_matrix
        from workbench.sweep.axes import axes_of

        with nullcontext() if detailed else TokenCounter(choices.get("tokenizer", DEFAULT_TOKENIZER)) as counter:
            tree, selection, project = self._choose(values, choices)
            return whole_matrix(self._worker, tree, selection, axes_of(project, selection, axes), counter, coverage)

    def matrix_html(self, matrix: "Matrix", coverage: "Coverage | None", at: str | None = None) -> str:
        from workbench.matrix.arrangement import Grid

        grid = Grid.of(matrix.axes)
        return self._worker.run(jobs.export_matrix, "html", self.folder.name, self.tree(at), matrix, grid, coverage)

    def check_report(
        self, values: Values = None, *, axes: Sequence[str] = (), update: bool = False, **choices: Unpack[Choices]
    ) -> "Report":
        """`update` writes the golden files first. A fault of the folder is a finding; only wrong usage is raised."""
        from workbench.checks.report import Report

        if update and choices.get("at"):
            raise UsageError(tr("Golden files can be updated only from the files on disk."), tr("Leave out --at."))
        try:
            tree, selection, _ = self._choose(values, choices)
            if update:
                self.remarks += self._worker.run(jobs.update_golden_files, self._disk(), selection, axes)
                tree = self._disk()
            items = self._worker.stream(jobs.checking, tree, selection, axes)
            return next(item for item in items if isinstance(item, Report))
        except UsageError:
            raise
        except WorkbenchError as error:
            return Report().joined([error.finding])

    def diff_sources(self, since: str, values: Values = None, **choices: Unpack[Choices]) -> "tuple[Section, ...]":
        return self._worker.run(jobs.compare_sources, *self._choose_two(since, values, choices))

    def plan_trials(
        self,
        endpoint: "Endpoint",
        values: Values = None,
        *,
        runs: int = 1,
        names: Sequence[str] = (),
        against: str | None = None,
        against_persona: str | None = None,
        **choices: Unpack[Choices],
    ) -> "Plan":
        """With a REV or a persona to try `against`, that is the baseline."""
        from workbench.trials.reply_store import ReplyStore
        from workbench.trials.run_plan import Side

        tree, selection, _ = self._choose(values, choices)
        trials, at = self._worker.run(jobs.read_trials, tree, selection, names), choices.get("at")
        if not trials:
            remedy = tr("Add some under “trials:”, or in the Trials view.")
            raise UsageError(tr("There are no trials."), remedy, file=MANIFEST)

        def side(rev: str | None, persona: str | None) -> Side:
            own = tree if rev == at else self.tree(rev)
            if persona and not own.exists(persona):
                raise UsageError(tr("The persona {path} isn't in this version.", path=persona), tr("Check its name."))
            return Side(" · ".join(filter(None, (rev or tr("Working copy"), persona))), own, selection, persona)

        sides = [side(at, selection.persona)]
        if against or against_persona:
            sides.insert(0, side(against or at, against_persona or selection.persona))
        return self._worker.run(jobs.plan_trials, trials, sides, endpoint, ReplyStore.of(self.folder), runs)

    def _disk(self) -> DiskTree:
        return DiskTree(self.folder, self.allowed)

    def _choose(self, values: Values, choices: Choices, tree: Tree | None = None) -> "tuple[Tree, Selection, Project]":
        given: dict[str, Any] = {**choices, "without": frozenset(choices.get("without", ()))}
        at, typed = given.pop("at", None), dict(given.pop("typed", {}))
        tree = tree or self.tree(at)
        wanted = Selection(values=dict(values or {}), **given)
        project, selection, self.remarks = self._worker.run(jobs.validate, tree, wanted, typed)
        return tree, selection, project

    def _choose_two(self, since: str, values: Values, choices: Choices) -> tuple[Tree, Tree, Selection]:
        """A choice is wrong only if neither tree offers it."""
        from workbench.history.revisions import range_end

        old, new = self.tree(since), self.tree(choices.get("at") or range_end(self.folder, since))
        try:
            return old, new, self._choose(values, choices, new)[1]
        except UsageError:
            with suppress(UsageError):
                return old, new, self._choose(values, choices, old)[1]
            raise

    def close(self) -> None:
        """End the worker. It also ends with the program."""
        self._worker.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _real_folder(folder: str | os.PathLike[str]) -> Path:
    if not os.path.isdir(folder):
        raise UsageError(tr("This folder doesn't exist."), tr("Check its name."), file=os.fspath(folder))
    return Path(os.path.realpath(folder))
