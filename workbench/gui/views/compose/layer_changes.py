"""Carrying out a change to the layers: finding its place in the manifest, unlocking, saving and undoing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Qt

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.gui.core.navigation import Notice
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.dialogs import ask
from workbench.i18n import tr
from workbench.model.assembly import Layer
from workbench.model.project import MANIFEST, NEW_MANIFEST, KeyPath
from workbench.project.manifest import edit_layers
from workbench.project.manifest.edit_layers import Spec


@dataclass(frozen=True)
class Target:
    """`original` is the manifest as it stands, and `text` is that with its stack written out. `key` may be empty."""

    original: str
    text: str
    key: KeyPath = ()
    name: str = ""
    spec: Spec = field(default_factory=dict)


@dataclass(frozen=True)
class _Change:
    what: str
    before: str
    after: str
    layer: str


class LayerChanges(QObject):
    """Each change is also one step of the manifest's own undo history. An unlock lasts until the window closes."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self._done: list[_Change] = []
        self._unlocked: set[str] = set()
        self._waiting: list[Callable[[], object]] = []
        model.assembly_changed.connect(self._go_on, Qt.ConnectionType.QueuedConnection)

    @property
    def latest(self) -> str:
        """The change that `undo` would take back, if there is one."""
        return self._done[-1].what if self._done and self._done[-1].after == self._text() else ""

    def when_rendered(self, step: Callable[[], object]) -> None:
        """Keys may come faster than renders, and each must act on the layers as the one before left them."""
        self._waiting.append(step)
        self._go_on()

    def peek(self, text: str, layer: Layer) -> Target | None:
        """A layer as it is written, if it is."""
        try:
            return self._target(text, text, layer)
        except WorkbenchError:
            return None

    def begin(self, layer: Layer | None, act: Callable[[Target], object], *, beside: bool = False) -> None:
        """Call `act` once the layer is found and unlocked. With `beside`, only its group's lock counts."""
        model, layers = self._model, self._model.good.layers
        if model.selection.snapshot is not None:
            release = tr("Release"), partial(model.commands.trigger, "snapshot.release")
            model.notify(Notice(tr("The tree shows a snapshot. Release it to change the layers."), "info", (release,)))
            return
        guarded = [layers[n] for n in model.good.descendants(layers.index(layer))] if layer in layers else []
        guarded = [each for each in guarded if edit_layers.is_declared(each)]
        if beside:
            guarded = [layers[layer.parent]] if layer and layer.parent >= 0 else []
        locked = [each.name for each in guarded if each.locked and each.name not in self._unlocked]
        go = partial(self._reported, self._find, layer, act)
        if not locked:
            go()
            return

        def unlock() -> None:
            self._unlocked.update(locked)
            go()

        question = tr(
            "The layer {name} is locked, so that nobody changes it by accident. Unlock it until this window closes?",
            name=locked[0],
        )
        ask(model.window, tr("Unlock"), question, [(tr("Unlock"), unlock)])

    def commit(self, target: Target, text: str, key: KeyPath, what: str) -> None:
        """Raises `WorkbenchError`, and changes nothing, if the result isn't sound or the file has moved on."""
        model, before = self._model, self._text()
        if before != target.original:
            cause, remedy = tr("This file has changed in the meantime."), tr("Cancel, and start again.")
            raise WorkbenchError(cause, remedy, file=MANIFEST)
        edit_layers.check_edit(target.text, text)
        if text != target.text and model.edit_manifest(lambda _: text):
            self._done.append(_Change(what, before, text, model.current_layer))
            if key:
                model.choose_layer(edit_layers.id_at(text, key))
            said = tr("{change}. {keys} takes it back.", change=what, keys=model.commands.keys("layer.undo"))
            unsaved = tr("{file} has unsaved edits.", file=MANIFEST) if MANIFEST in model.documents.edits() else ""
            model.notify(f"{said} {unsaved}".strip())

    def undo(self) -> None:
        model = self._model
        if not self._done:
            model.notify(tr("No change to layers is left to undo."))
        elif not self.latest:
            model.reveal(MANIFEST)
            model.notify(tr("{file} has been edited since: undo in the editor.", file=MANIFEST))
        elif model.edit_manifest(lambda _: self._done[-1].before):
            change = self._done.pop()
            model.choose_layer(change.layer)
            model.notify(tr("Taken back: {change}.", change=change.what))

    def _go_on(self) -> None:
        while self._waiting and not self._model.rendering:
            self._waiting.pop(0)()

    def _text(self) -> str:
        text = self._model.tree().text(MANIFEST) or ""
        return text if text.strip() else NEW_MANIFEST

    def _reported(self, step: Callable[..., object], *args: object) -> None:
        with self._model.reporting():
            step(*args)

    def _find(self, layer: Layer | None, act: Callable[[Target], object]) -> None:
        model, original = self._model, self._text()
        # The tree then shows an older manifest, in which a position may have meant another layer.
        error = model.assembly.error
        if error and (error.rule == "manifest" or (layer and layer.id.startswith("layers."))):
            raise WorkbenchError(
                error.message, tr("Mend that before you change the layers."), file=error.file, line=error.line
            )

        def found(implied: Spec) -> None:
            act(self._target(original, edit_layers.with_stack(original, implied), layer))

        if edit_layers.has_layers(original):
            found({})
        else:
            done = partial(self._reported, found)
            model.lanes.background.run("stack", jobs.implied_stack, model.tree(), model.selection, done=done)

    def _target(self, original: str, text: str, layer: Layer | None) -> Target:
        if layer is None:
            return Target(original, text)
        key = edit_layers.key_of(text, layer)
        name = tr("Cache boundary") if layer.kind == "boundary" else layer.name
        return Target(original, text, key, name, edit_layers.specs_of(text)[key])
