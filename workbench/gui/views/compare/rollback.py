"""Restoring a change, a file or a whole version from the window, each with a way back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.findings import TextEdit
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.services.recorder import Recorder
from workbench.gui.widgets.dialogs import ask
from workbench.history.record_version import record
from workbench.history.restore_files import Restored, plan_restore, restore
from workbench.i18n import tr, trn

_LISTED = 12

Plan = Mapping[str, bytes | None]


def restore_change(model: Model, edits: Sequence[TextEdit]) -> None:
    """An edit like any other: unsaved, and one step of the file's undo history."""
    document = model.documents.open(edits[0].file)
    if model.is_locked(document.path):
        model.notify(Notice(tr("{file} is locked. Unlock it in the editor first.", file=document.path), "warning"))
        return
    before = document.text
    model.documents.apply(edits)
    after = document.text

    def undo() -> None:
        if document.text == after:
            document.set_text(before)
        else:
            model.notify(Notice(tr("The file has been edited since. Use Undo in the editor."), "warning"))

    text = tr("Restored a change in {file}, as an unsaved edit.", file=model.project.label(document.path))
    model.notify(Notice(text, actions=((tr("Save"), lambda: model.documents.save(document.path)), (tr("Undo"), undo))))


@dataclass(frozen=True)
class Rollback:
    """Puts `files`, or all prompt files, back on disk as `target` has them. `retype` is unsaved text to bring back."""

    model: Model
    target: Tree
    title: str
    files: tuple[str, ...] = ()
    retype: Mapping[str, str] = field(default_factory=dict)

    def start(self) -> None:
        """A whole version asks first, listing what would change."""
        if self.files:
            self._plan((), self._carry_out)
        else:
            planned = partial(self._plan, done=self._confirm)
            self.model.lanes.background.run("compare.restore", jobs.prompt_files, self.target, done=planned)

    def _plan(self, then: tuple[str, ...], done: Callable[[Plan], None]) -> None:
        recorder = self.model.service(Recorder)
        recorder.run(
            partial(plan_restore, recorder.history, self.target, then, recorder.known_files(), self.files), done
        )

    def _unsaved(self, plan: Plan) -> dict[str, str]:
        edits = self.model.documents.edits().items()
        if self.files:
            return {path: text for path, text in edits if path in self.files}
        return {path: text for path, text in edits if path in plan or self.target.exists(path)}

    def _confirm(self, plan: Plan) -> None:
        paths = sorted({*plan, *self._unsaved(plan)})
        if not paths:
            self.model.notify(tr("The files already match {title}.", title=self.title))
            return
        lines = [tr("{path} (will be deleted)", path=path) if plan.get(path, b"") is None else path for path in paths]
        question = trn(
            "Restore {n} file from “{title}”?", "Restore {n} files from “{title}”?", len(paths), title=self.title
        )
        promise = tr("The present state is kept as a version, unsaved edits too, so you can undo this.")
        text = "\n\n".join((question, "\n".join(lines[:_LISTED] + ["…"] * (len(lines) > _LISTED)), promise))
        ask(self.model.window, tr("Restore a version"), text, [(tr("Restore"), lambda: self._carry_out(plan))])

    def _carry_out(self, plan: Plan) -> None:
        recorder, unsaved = self.model.service(Recorder), self._unsaved(plan)
        history, now = recorder.history, recorder.known_files()

        def write() -> Restored:
            if unsaved:
                record(history, {*now, *unsaved}, "unsaved", edits=dict(unsaved), source=self.title)
            return restore(history, plan, now, self.title, always=bool(unsaved))

        def failed(error: WorkbenchError) -> None:
            self._type(unsaved)
            self.model.report(error)

        # Unsaved text gives way first, or the restored file would count as a conflict with it.
        for path in unsaved:
            self.model.documents.revert(path)
        recorder.run(write, lambda restored: self._finished(restored, unsaved), failed)

    def _finished(self, restored: Restored, unsaved: Mapping[str, str]) -> None:
        self.model.documents.refresh(restored.paths)
        self._type(self.retype)
        paths = tuple(sorted({*restored.paths, *unsaved}))
        if restored.before is None:
            self.model.notify(tr("The files already match {title}.", title=self.title))
            return
        before = self.model.service(Recorder).history.tree(restored.before)
        title = tr("the state before the restore")
        files = tuple(path for path in paths if path in restored.paths or before.exists(path))
        undo = Rollback(self.model, before, title, files, unsaved)
        text = trn(
            "Restored {n} file from “{title}”.", "Restored {n} files from “{title}”.", len(paths), title=self.title
        )
        self.model.notify(Notice(text, actions=((tr("Undo"), undo.start if files else lambda: self._type(unsaved)),)))

    def _type(self, texts: Mapping[str, str]) -> None:
        for path, text in texts.items():
            self.model.documents.open(path).set_text(text)
