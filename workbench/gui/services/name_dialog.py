"""A dialog that asks for a path, and stays open until what it starts has worked."""

import posixpath
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from PySide6.QtWidgets import QDialog

from workbench.editing.workspace_paths import typed_path
from workbench.errors import WorkbenchError
from workbench.files.tree import Tree
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.positions import qt_length
from workbench.gui.widgets.text_fields import text_field

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class NameDialog(FormDialog):
    """`use(path)` may raise a `WorkbenchError`, or call `wait_for` to go on in the worker."""

    def __init__(
        self, model: Model, title: str, label: str, path: str, verb: str, use: Callable[[str], object]
    ) -> None:
        super().__init__(model.window, title, self.accept, verb)
        self._model, self._use = model, use
        self.field = text_field(label, path)
        self.body.addWidget(Label(label, wrap=True))
        self.body.addWidget(self.field)
        self.setMinimumWidth(520)
        name = posixpath.basename(path)
        stem = name[:1] + name[1:].partition(".")[0]
        self.field.setFocus()
        self.field.setSelection(qt_length(path) - qt_length(name), qt_length(stem))
        self.rejected.connect(lambda: model.lanes.background.cancel(self))

    def accept(self) -> None:
        self._attempt(lambda: self._use(typed_path(self.field.text())))

    def wait_for(self, job: Callable[[Tree, *Ts], T], *arguments: *Ts, then: Callable[[T], object]) -> None:
        """Run `job(tree, *arguments)`, and again if the files change meanwhile."""
        tree = self._model.tree()

        def done(result: T) -> None:
            if self._model.tree().key == tree.key:
                self._attempt(lambda: then(result))
            else:
                self.wait_for(job, *arguments, then=then)

        self._model.lanes.background.run(self, job, tree, *arguments, done=done, failed=self._fail, owner=self)

    def _attempt(self, step: Callable[[], object]) -> None:
        try:
            step()
        except WorkbenchError as error:
            self._fail(error)
            return
        if self._model.lanes.background.busy(self):
            self._set_waiting(True)
        else:
            QDialog.accept(self)

    def _fail(self, error: WorkbenchError) -> None:
        self._set_waiting(False)
        self.error.show_text(str(error))

    def _set_waiting(self, waiting: bool) -> None:
        self.field.setReadOnly(waiting)
        if self.ok:
            self.ok.setEnabled(not waiting)
