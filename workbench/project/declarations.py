"""What a manifest names: its files, its expressions, its capabilities and its scenarios."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from workbench.files.globs import clean_path, expand
from workbench.files.tree import Tree
from workbench.model.project import FileKind, Scenario
from workbench.model.selection import FromFile
from workbench.project.expressions import parse_expression
from workbench.templating.outline import Use

if TYPE_CHECKING:
    from workbench.project.manifest.layer_keys import LayerSpec
    from workbench.project.manifest.root import Manifest


def all_layers(layers: "Iterable[LayerSpec]") -> "Iterator[LayerSpec]":
    for layer in layers:
        yield layer
        yield from all_layers(layer.group or layer.first_of or ())


def layer_templates(manifest: "Manifest") -> list[str]:
    return [clean_path(layer.template) for layer in all_layers(manifest.layers) if layer.template]


def declared_templates(manifest: "Manifest | None") -> list[str]:
    if manifest is None:
        return []
    return list(dict.fromkeys([*([clean_path(manifest.entry)] if manifest.entry else []), *layer_templates(manifest)]))


def declared_files(manifest: "Manifest | None", tree: Tree) -> dict[str, FileKind]:
    """The files that are read verbatim or as data, whether or not they exist."""
    if manifest is None:
        return {}
    texts = [layer.file for layer in all_layers(manifest.layers)] + [slot.file for slot in manifest.slots.values()]
    texts += [v.path for s in scenarios_of(manifest) for v in s.values.values() if isinstance(v, FromFile)]
    texts += expand(manifest.overrides.files, tree.paths()) if manifest.overrides else ()
    data = [tool.file for tool in manifest.tools]
    for spec in manifest.collections.values():
        walked = [f"**/{name}" for name in spec.walk.names] if spec.walk else []
        texts += expand([*(spec.files or ()), *walked], tree.paths())
        data += spec.records.values() if isinstance(spec.records, dict) else expand(spec.records or (), tree.paths())
    files: dict[str, FileKind] = {clean_path(path): "document" for path in texts if path}
    files.update({clean_path(path): "data" for path in data if path})
    if manifest.personas:
        files.update(dict.fromkeys(expand(manifest.personas.files, tree.paths()), "persona"))
    return files


def named_values(manifest: "Manifest | None") -> set[str]:
    """The names that the manifest computes, and that are therefore no slots."""
    if manifest is None:
        return set()
    names = {*manifest.collections, *manifest.derive}
    return names | ({"tools"} if manifest.tools else set()) | ({"capabilities"} if capabilities_of(manifest) else set())


def expression_uses(manifest: "Manifest | None") -> Iterator[Use]:
    if manifest is None:
        return
    layers, collections = list(all_layers(manifest.layers)), manifest.collections.values()
    tests = [layer.when for layer in layers] + [spec.where for spec in collections]
    tests += [tool.when for tool in manifest.tools] + [rule.when for rule in manifest.tool_rules]
    values = [layer.value for layer in layers] + [spec.match for spec in collections]
    values += [spec.walk.to for spec in collections if spec.walk]
    for text in filter(None, [*tests, *manifest.derive.values()]):
        yield from (use for use in parse_expression(text) if use.path[0] != "item")
    for text in filter(None, values):
        yield from (use._replace(how="print") if use.how == "test" else use for use in parse_expression(text))


def capabilities_of(manifest: "Manifest | None") -> tuple[str, ...]:
    if manifest is None:
        return ()
    owners = [layer.owner for layer in all_layers(manifest.layers)] + [tool.owner for tool in manifest.tools]
    owners += [spec.owner for spec in manifest.collections.values()]
    return tuple(dict.fromkeys(filter(None, [*manifest.capabilities, *owners])))


def scenarios_of(manifest: "Manifest | None") -> Iterator[Scenario]:
    for name, spec in manifest.scenarios.items() if manifest else ():
        values = {key: given_value(value) for key, value in spec.values.items()}
        if spec.message is not None:
            values["message"] = spec.message
        if spec.history:
            values["history"] = [turn.model_dump() for turn in spec.history]
        yield Scenario(name, values, spec.persona, frozenset(spec.without), spec.entry and clean_path(spec.entry))


def given_value(value: Any) -> Any:
    """A slot's value in a scenario or a trial, where `{file: PATH}` stands for that file's text."""
    from_file = isinstance(value, dict) and set(value) == {"file"} and isinstance(value["file"], str)
    return FromFile(value["file"]) if from_file else value
