"""Adding, moving, configuring and removing layers in the manifest's text, changing nothing else in it."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from workbench.errors import WorkbenchError
from workbench.files.yaml import yaml_edit
from workbench.files.yaml.loading import load_yaml
from workbench.i18n import tr
from workbench.model.assembly import Layer
from workbench.model.project import MANIFEST, KeyPath

Spec = Mapping[str, Any]

TOP: KeyPath = ("layers",)
HOLDERS = ("group", "first_of")


def is_declared(layer: Layer) -> bool:
    """Whether the manifest lists this layer, or can. Templates, collections, overrides and hosts add the others."""
    if layer.origin != MANIFEST and ("/" in layer.id or layer.id.startswith("message:")):
        return False
    return layer.kind not in ("fragment", "slot", "item", "persona") and not layer.id.startswith("overrides.")


def has_layers(text: str) -> bool:
    return bool(_data(text).get("layers"))


def with_stack(text: str, implied: Spec) -> str:
    """Write the implied stack out, so that the first edit keeps all that the prompt had."""
    if has_layers(text):
        return text
    for name, collection in implied.get("collections", {}).items():
        if name not in (_data(text).get("collections") or {}):
            text = yaml_edit.set_value(text, ("collections", name), collection, file=MANIFEST)
    if "prompts" in implied and _data(text).get("prompts") is None:
        text = yaml_edit.set_value(text, ("prompts",), implied["prompts"], file=MANIFEST)
    for spec in implied.get("layers", ()):
        text = yaml_edit.append(text, TOP, spec, file=MANIFEST)
    return text


def specs_of(text: str) -> dict[KeyPath, Spec]:
    """Every layer as it is written, by its key path."""
    return dict(_walk(_data(text).get("layers"), TOP))


def id_at(text: str, key: KeyPath) -> str:
    """The `Layer.id` of what stands at a key. A layer without an id is named by its position."""
    return _id(key, specs_of(text).get(key, {}))


def key_of(text: str, layer: Layer) -> KeyPath:
    specs = specs_of(text)
    keys = {_id(key, spec): key for key, spec in specs.items()}
    # The same layer is listed again where it is reused, and under the layer that replaces it.
    for name in (layer.id, layer.id.rpartition("#")[0], layer.id.partition(":original")[0]):
        if name in keys:
            return keys[name]
    if layer.kind == "entry" and (key := next((key for key, spec in specs.items() if spec.get("entry")), None)):
        return key
    cause = tr("{name} isn't among the manifest's layers.", name=layer.name)
    raise WorkbenchError(cause, tr("Edit the template or collection that brings it in."), file=MANIFEST)


def add_layer(text: str, spec: Spec, after: KeyPath | None = None, *, inside: bool = False) -> tuple[str, KeyPath]:
    """The new text and the layer's key. It goes last, or follows `after`, or goes last `inside` that group."""
    specs, holder, index = specs_of(text), TOP, len(_data(text).get("layers") or ())
    if after and inside:
        name = next(name for name in HOLDERS if name in specs[after])
        holder, index = (*after, name), len(specs[after][name] or ())
    elif after:
        holder, index = after[:-1], int(after[-1]) + 1
    return yaml_edit.insert(text, holder, index, spec, file=MANIFEST), (*holder, index)


def can_move(text: str, key: KeyPath, step: int) -> bool:
    return _neighbour(text, key, step) is not None


def move_layer(text: str, key: KeyPath, step: int) -> tuple[str, KeyPath]:
    """Move a layer past the next one above (-1) or below (1) that is sent in the same place."""
    index = _neighbour(text, key, step)
    if index is None:
        return text, key
    return yaml_edit.move(text, key[:-1], int(key[-1]), index, file=MANIFEST), (*key[:-1], index)


def move_layer_to(text: str, key: KeyPath, other: KeyPath) -> tuple[str, KeyPath]:
    """Give a layer the place of another in its list. An override stands where the layer that it replaces does."""
    specs = specs_of(text)
    by_id = {spec.get("id"): at for at, spec in specs.items() if spec.get("id")}
    old, new = (by_id.get(specs[at].get("replaces"), at) for at in (key, other))
    if old[:-1] != new[:-1]:
        raise WorkbenchError(
            tr("A layer moves only within its own group."), tr("Edit it in the source."), file=MANIFEST
        )
    return yaml_edit.move(text, old[:-1], int(old[-1]), int(new[-1]), file=MANIFEST), new


def configure_layer(text: str, key: KeyPath, changes: Spec) -> str:
    """Set keys of a layer. None removes one. What uses or replaces the layer follows a change of its id."""
    specs = specs_of(text)
    for name, value in sorted(changes.items(), key=lambda change: change[1] is None):
        if value is None:
            text = yaml_edit.remove(text, (*key, name), file=MANIFEST)
        else:
            text = yaml_edit.set_value(text, (*key, name), value, file=MANIFEST)
    if (old := specs[key].get("id")) and changes.get("id"):
        pointers: list[KeyPath] = [
            (*other, name) for other, spec in specs.items() for name in ("use", "replaces") if spec.get(name) == old
        ]
        personas = _data(text).get("personas")
        pointers += [("personas", "layer")] if isinstance(personas, dict) and personas.get("layer") == old else []
        for pointer in pointers:
            text = yaml_edit.set_value(text, pointer, changes["id"], file=MANIFEST)
    return text


def remove_layer(text: str, key: KeyPath) -> str:
    """The layer's file stays. Without its last layer, a stack is the entry alone again."""
    alone = key == (*TOP, 0) and (*TOP, 1) not in specs_of(text)
    return yaml_edit.remove(text, TOP if alone else key, file=MANIFEST)


def check_edit(before: str, after: str) -> None:
    """Raises `WorkbenchError` if an edit would make a sound manifest one that can't be rendered."""
    if (fault := _fault(after)) and not _fault(before):
        raise WorkbenchError(fault.cause, fault.remedy)


def _fault(text: str) -> WorkbenchError | None:
    from workbench.project.manifest.reader import load_manifest

    try:
        load_manifest(text)
    except WorkbenchError as error:
        return error
    specs = specs_of(text)
    ids = [str(spec["id"]) for spec in specs.values() if spec.get("id")]
    if repeated := next((id for id in ids if ids.count(id) > 1), None):
        return WorkbenchError(tr("Two layers have the id {id}.", id=repeated), tr("Choose another name."))
    for key, spec in specs.items():
        top = specs[key[:2]]
        if spec.get("use") and str(spec["use"]) not in ids:
            return WorkbenchError(tr("Another layer reuses {id}.", id=spec["use"]), tr("Remove that layer first."))
        if spec.get("cache_boundary") and (top.get("frozen") or _place(top) != "system"):
            return WorkbenchError(tr("A cache boundary must be in the system prompt, outside frozen layers."))
    return None


def _neighbour(text: str, key: KeyPath, step: int) -> int | None:
    specs, index = specs_of(text), int(key[-1]) + step
    while (other := specs.get((*key[:-1], index))) is not None:
        # An override is shown in the place of what it replaces, so passing one would move nothing.
        if not other.get("replaces") and (len(key) > 2 or _place(other) == _place(specs[key])):
            return index
        index += step
    return None


def _place(spec: Spec) -> str:
    return str(spec.get("place") or "system")


def _id(key: KeyPath, spec: Spec) -> str:
    return str(spec.get("id") or ".".join(map(str, key)))


@lru_cache(maxsize=4)
def _data(text: str) -> Spec:
    """A menu asks several questions of one text, and parsing is the slow part of each."""
    data = load_yaml(text, MANIFEST)
    return data if isinstance(data, dict) else {}


def _walk(items: object, holder: KeyPath) -> Iterator[tuple[KeyPath, Spec]]:
    for index, spec in enumerate(items if isinstance(items, list) else ()):
        if isinstance(spec, dict):
            yield (*holder, index), spec
            for name in HOLDERS:
                yield from _walk(spec.get(name), (*holder, index, name))
