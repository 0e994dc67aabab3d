"""The commands and menu rows that edit layers."""

from collections.abc import Callable, Iterator
from functools import partial

from workbench.editing.workspace_paths import free_entry, typed_path
from workbench.files import globs
from workbench.gui.core.features import MenuItem
from workbench.gui.core.window_model import Model
from workbench.gui.views.compose.layer_changes import LayerChanges, Target
from workbench.gui.views.compose.layer_dialog import LayerDialog
from workbench.i18n import tr
from workbench.model.assembly import Layer
from workbench.model.project import MANIFEST, KeyPath
from workbench.project.manifest import edit_layers
from workbench.project.manifest.edit_layers import HOLDERS, Spec

Action = Callable[[Model, Target], object]


def menu_items(model: Model, layer: Layer | None) -> Iterator[MenuItem]:
    changes, text = model.service(LayerChanges), model.tree().text(MANIFEST) or ""

    def item(title: str, command: str, run: Callable[[], object], enabled: bool = True) -> MenuItem:
        return MenuItem(f"{title}\t{model.commands.keys(command)}".rstrip(), run, enabled)

    def on_layer(action: Action) -> Callable[[], object]:
        return partial(changes.begin, layer, partial(action, model))

    declared = layer is not None and edit_layers.is_declared(layer)
    target = changes.peek(text, layer) if layer and declared else None
    title = tr("Add a layer below…") if declared else tr("Add a layer…")
    yield item(title, "layer.add", partial(_begin_adding, model, layer))
    if target and any(name in target.spec for name in HOLDERS):
        yield MenuItem(tr("Add a layer inside…"), on_layer(partial(_add, inside=True)))
    if declared:
        yield item(tr("Configure…"), "layer.configure", on_layer(_configure))
        for title, command, step in ((tr("Move up"), "layer.up", -1), (tr("Move down"), "layer.down", 1)):
            movable = target is not None and edit_layers.can_move(text, target.key, step)
            yield item(title, command, on_layer(partial(_move, step=step)), movable)
        yield item(
            tr("Enable") if target and target.spec.get("disabled") else tr("Disable"), "layer.toggle", on_layer(_toggle)
        )
        yield item(tr("Remove from the stack"), "layer.remove", on_layer(_remove), target is not None)
    if changes.latest:
        yield item(tr("Undo: {change}", change=changes.latest), "layer.undo", changes.undo)


def add_current(model: Model) -> None:
    model.service(LayerChanges).when_rendered(lambda: _begin_adding(model, _current(model)))


def configure_current(model: Model) -> None:
    _on_current(model, _configure)


def raise_current(model: Model) -> None:
    _on_current(model, partial(_move, step=-1))


def lower_current(model: Model) -> None:
    _on_current(model, partial(_move, step=1))


def toggle_current(model: Model) -> None:
    _on_current(model, _toggle)


def remove_current(model: Model) -> None:
    _on_current(model, _remove)


def drop(model: Model, layer: Layer, other: Layer) -> None:
    """A layer was dragged to its neighbour's place."""

    def move(_: Model, target: Target) -> None:
        text, key = edit_layers.move_layer_to(target.text, target.key, edit_layers.key_of(target.text, other))
        model.service(LayerChanges).commit(target, text, key, tr("Moved {name}", name=target.name))

    _on_layer(model, layer, move)


def undo(model: Model) -> None:
    model.service(LayerChanges).undo()


def _current(model: Model) -> Layer | None:
    return next((layer for layer in model.good.layers if layer.id == model.current_layer), None)


def _on_current(model: Model, action: Action) -> None:
    model.service(LayerChanges).when_rendered(lambda: _on_layer(model, _current(model), action))


def _on_layer(model: Model, layer: Layer | None, action: Action) -> None:
    if layer is None:
        model.notify(tr("Choose a layer in the tree first."))
    elif not edit_layers.is_declared(layer):
        file = layer.origin or MANIFEST
        model.notify(tr("{name} is brought in by {file}: edit it there.", name=layer.name, file=file))
    else:
        model.service(LayerChanges).begin(layer, partial(action, model))


def _begin_adding(model: Model, layer: Layer | None) -> None:
    """A new layer follows the nearest one that the manifest lists. Only a locked group round it needs unlocking."""
    layers = model.good.layers
    while layer and not edit_layers.is_declared(layer):
        layer = layers[layer.parent] if layer.parent >= 0 else None
    model.service(LayerChanges).begin(layer, partial(_add, model), beside=True)


def _add(model: Model, target: Target, inside: bool = False) -> None:
    def submit(values: Spec) -> None:
        spec = {key: value for key, value in values.items() if value is not None}
        text, key = edit_layers.add_layer(target.text, spec, target.key or None, inside=inside)
        name = spec.get("id") or spec.get("file") or spec.get("template") or tr("a layer")
        _commit_with_file(model, target, text, key, spec, tr("Added {name}", name=name))

    top = not inside and len(target.key) <= 2
    start = {"file": "", "place": target.spec.get("place") if top else None}
    LayerDialog(model, target.text, start, submit, top=top, new=True).open()


def _configure(model: Model, target: Target) -> None:
    def submit(changed: Spec) -> None:
        text = edit_layers.configure_layer(target.text, target.key, changed)
        spec = {**changed, "optional": changed.get("optional", target.spec.get("optional"))}
        _commit_with_file(model, target, text, target.key, spec, tr("Changed {name}", name=target.name))

    LayerDialog(model, target.text, target.spec, submit, top=len(target.key) == 2, new=False).open()


def _commit_with_file(model: Model, target: Target, text: str, key: KeyPath, spec: Spec, what: str) -> None:
    """A file that the layer names is created if it is missing, unless the layer may do without it."""
    path = str(spec.get("file") or spec.get("template") or "")
    model.disk.locate(path)  # refuses a path that leads out of the workspace
    missing = path and not spec.get("optional") and not model.tree().exists(globs.clean_path(path))
    if missing:
        free_entry(model.disk, typed_path(path))
    model.service(LayerChanges).commit(target, text, key, what)
    if missing:
        with model.reporting():
            model.reveal(model.documents.create(path).path)


def _move(model: Model, target: Target, step: int) -> None:
    text, key = edit_layers.move_layer(target.text, target.key, step)
    if key == target.key:
        model.notify(tr("{name} can't move further that way.", name=target.name))
    else:
        model.service(LayerChanges).commit(target, text, key, tr("Moved {name}", name=target.name))


def _toggle(model: Model, target: Target) -> None:
    was_off = target.spec.get("disabled")
    text = edit_layers.configure_layer(target.text, target.key, {"disabled": None if was_off else True})
    what = tr("Enabled {name}", name=target.name) if was_off else tr("Disabled {name}", name=target.name)
    model.service(LayerChanges).commit(target, text, target.key, what)


def _remove(model: Model, target: Target) -> None:
    text = edit_layers.remove_layer(target.text, target.key)
    model.service(LayerChanges).commit(target, text, (), tr("Removed {name}", name=target.name))
