"""Restoring a change, a file or a whole version from the window, each with a way back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.files.entry_names import is_container
from workbench.files.tree import OverlayTree, Tree
from workbench.findings import TextEdit
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.services.recorder import Recorder
from workbench.gui.widgets.dialogs import ask
from workbench.history.drafts import set_aside
from workbench.history.record_version import record
from workbench.history.restore_files import Restored, restore
from workbench.history.restore_plan import RestorePlan, check_holds, plan_restore
from workbench.history.restore_strings import with_strings_of
from workbench.history.version_tree import may_keep
from workbench.i18n import tr, trn
from workbench.shortening import first_items

_LISTED = 12
_LEFT_LISTED = 5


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
    actions = (tr("Save"), lambda: model.documents.save(document.path)), (tr("Undo"), undo)
    model.notify(Notice(text, actions=actions, holds=lambda: document.path in model.documents.edits()))


@dataclass(frozen=True)
class Rollback:
    """Puts `files`, or all prompt files, back on disk as `target` has them. `retype` is unsaved text to bring back."""

    model: Model
    target: Tree
    title: str
    files: tuple[str, ...] = ()
    retype: Mapping[str, str] = field(default_factory=dict)
    is_undo: bool = False

    def start(self) -> None:
        """A whole version asks first, listing what would change."""
        if self.files and not any(map(is_container, self.files)):
            self._plan((), self._carry_out)
        else:
            planned = partial(self._plan, done=self._carry_out if self.files else self._confirm)
            self.model.lanes.background.run("compare.restore", jobs.prompt_files, self.target, done=planned)

    def _plan(self, then: tuple[str, ...], done: Callable[[RestorePlan], None]) -> None:
        recorder = self.model.service(Recorder)
        history, now = recorder.history, recorder.known_files()

        def plan() -> RestorePlan:
            planned = plan_restore(history, self.target, then, now, self.files)
            if not self.is_undo:
                check_holds(self.target, planned, self.files)
            return planned

        recorder.run(plan, done)

    def _unsaved(self, plan: RestorePlan) -> dict[str, str]:
        """The edits that the restore replaces. Those of a file that it leaves stay in the editor."""
        edits, disk = self.model.documents.edits(), self.model.disk
        paths = self.files or [path for path in edits if path in plan.reached or self.target.exists(path)]
        return {path: edits[path] for path in paths if path in edits and path not in plan.left and may_keep(disk, path)}

    def _say_nothing_changes(self, left: Mapping[str, str]) -> None:
        if left:
            text = tr("The other files already match {title}.", title=self.title)
            self.model.notify(Notice(f"{_left_text(left, ' ')} {text}", "warning"))
        else:
            self.model.notify(tr("The files already match {title}.", title=self.title))

    def _confirm(self, plan: RestorePlan) -> None:
        paths = sorted({*plan.written, *plan.deleted, *self._unsaved(plan)})
        if not paths:
            self._say_nothing_changes(plan.left)
            return
        deleted = plan.deleted
        lines = [tr("{path} (will be deleted)", path=path) for path in deleted]
        lines += [path for path in paths if path not in deleted]
        question = trn(
            "Restore {n} file from “{title}”?", "Restore {n} files from “{title}”?", len(paths), title=self.title
        )
        promise = tr("The present state is kept as a version, unsaved edits too, so you can undo this.")
        listed = "\n".join(first_items(lines, _LISTED))
        text = "\n\n".join(filter(None, (question, listed, _left_text(plan.left, "\n"), promise)))
        box = ask(self.model.window, tr("Restore a version"), text, [(tr("Restore"), lambda: self._carry_out(plan))])
        if len(lines) > _LISTED:
            box.setDetailedText("\n".join(lines))

    def _carry_out(self, plan: RestorePlan) -> None:
        recorder, unsaved = self.model.service(Recorder), self._unsaved(plan)
        history, now = recorder.history, recorder.known_files()

        def write() -> Restored:
            if unsaved:
                record(history, {*now, *unsaved}, "unsaved", edits=dict(unsaved), source=self.title)
                for path in unsaved.keys() - history.blobs(history.latest()).keys():
                    set_aside(history.folder, path, unsaved[path])  # too large for a version
            return restore(history, plan, now, self.title, always=bool(unsaved))

        def failed(error: WorkbenchError) -> None:
            self._type(unsaved)
            self.model.report(error)

        # Unsaved text gives way first, or the restored file would count as a conflict with it.
        for path in unsaved:
            self.model.documents.revert(path)
        recorder.run(write, lambda restored: self._finished(plan, restored, unsaved), failed)

    def _finished(self, plan: RestorePlan, restored: Restored, unsaved: Mapping[str, str]) -> None:
        self.model.documents.refresh(restored.paths)
        # Unsaved code round a prompt stays as it was typed.
        typed = {path: text for path, text in unsaved.items() if path in plan.strings}
        strings = {path: plan.strings[path] for path in typed}
        self._type({**typed, **with_strings_of(self.target, OverlayTree(self.model.disk, typed), strings)[0]})
        self._type(self.retype)
        paths = tuple(sorted({*restored.paths, *unsaved}))
        if restored.before is None:
            self._say_nothing_changes(restored.left)
            return
        before = self.model.service(Recorder).history.tree(restored.before)
        title = tr("the state before the restore")
        files = tuple(sorted({*plan.reached, *filter(before.exists, unsaved)}))
        undo = Rollback(self.model, before, title, files, unsaved, is_undo=True)
        text = trn(
            "Restored {n} file from “{title}”.", "Restored {n} files from “{title}”.", len(paths), title=self.title
        )
        self.model.notify(Notice(text, actions=((tr("Undo"), undo.start if files else lambda: self._type(unsaved)),)))

    def _type(self, texts: Mapping[str, str]) -> None:
        for path, text in texts.items():
            self.model.documents.open(path).set_text(text)


def _left_text(left: Mapping[str, str], separator: str) -> str:
    lines = [tr("{path} stays as it is. {reason}", path=path, reason=reason) for path, reason in left.items()]
    return separator.join(first_items(lines, _LEFT_LISTED))
