"""Reading `workbench.yaml`, with errors that name their line."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from workbench.errors import WorkbenchError, suggestion
from workbench.files.lines import line_at
from workbench.files.yaml.loading import compose_yaml, load_node
from workbench.files.yaml.remedies import remedy_for
from workbench.i18n import tr
from workbench.model.project import MANIFEST, KeyPath
from workbench.project.manifest.root import FORMAT, Manifest

_KINDS = {"dict": "mapping", "tuple": "list", "list": "list", "string": "text", "bool": "switch"}


@lru_cache(maxsize=8)
def load_manifest(text: str) -> tuple[Manifest, Mapping[KeyPath, int]]:
    """The manifest, and the offset of each of its keys and list items. Raises `WorkbenchError`."""
    node = compose_yaml(text, MANIFEST)
    offsets = dict(_offsets(node, (), text))
    data = load_node(node, text, MANIFEST)
    if data is not None and not isinstance(data, dict):
        remedy = remedy_for(str(data)) or tr("Start it with format: 1.")
        raise manifest_error(tr("The manifest must be a mapping of keys."), remedy, 1)
    data = {key: value for key, value in (data or {}).items() if value is not None}
    if str(data.get("format")).isdecimal():
        data["format"] = int(str(data["format"])[:9])
    if type(data.get("format")) is int and data["format"] > FORMAT:
        raise manifest_error(
            tr("This file has format {found}; this release reads up to {known}.", found=data["format"], known=FORMAT),
            tr("Update Prompt Workbench."),
            line_at(text, offsets.get(("format",), 0)),
        )
    try:
        return Manifest.model_validate(data), offsets
    except ValidationError as invalid:
        # A misspelled key also makes a needed one go missing; the spelling is the cause.
        detail = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        path: KeyPath = ()
        for step in detail["loc"]:
            path += (step,) if (*path, step) in offsets else ()
        offset = offsets.get(path, 0)
        raise manifest_error(*_explain(detail, path, text, offset), line_at(text, offset)) from None


def manifest_error(cause: str, remedy: str, line: int) -> WorkbenchError:
    return WorkbenchError(cause, remedy, file=MANIFEST, line=line, rule="manifest")


def _offsets(node: yaml.Node | None, path: KeyPath, text: str) -> Iterator[tuple[KeyPath, int]]:
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            name = str(key.value)
            if name in seen:
                cause = tr("The key {key} is given twice.", key=name)
                raise manifest_error(cause, tr("Keep one."), line_at(text, key.start_mark.index))
            seen.add(name)
            yield (*path, name), key.start_mark.index
            yield from _offsets(value, (*path, name), text)
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield (*path, index), item.start_mark.index
            yield from _offsets(item, (*path, index), text)


def _follows_comma(text: str, offset: int) -> bool:
    return text[:offset].rstrip().endswith(",")


def _explain(detail: ErrorDetails, path: KeyPath, text: str, offset: int) -> tuple[str, str]:
    key, kind, context = ".".join(map(str, path)), detail["type"], detail.get("ctx", {})
    if kind == "extra_forbidden":
        word = str(detail["loc"][-1])
        known = _keys_at(detail["loc"][:-1])
        if detail["input"] is None and _follows_comma(text, offset):
            return tr("A comma ends the value before {word}.", word=word), tr("Put the value in quotes.")
        return tr("The key {key} is unknown.", key=key), remedy_for(word) or suggestion(word, known)
    if kind == "missing":
        return tr("{key} lacks {name}.", key=key, name=detail["loc"][-1]), tr("Add it.")
    if kind == "value_error":
        cause, *remedy = context["error"].args
        return f"{key}: {str(cause).rstrip('.。')}.", remedy[0] if remedy else tr("Correct it.")
    cause = tr("{key} can't be {value}.", key=key, value=repr(detail["input"])[:60])
    if kind == "literal_error":
        return cause, tr("Choose from: {names}.", names=context["expected"].replace("True", "true"))
    if kind.startswith(("int_", "float_")):
        return cause, tr("Use digits, as in 12 or 0.5.") if kind.startswith("float") else tr("Use digits alone.")
    if kind == "model_type" or kind == "dict_type":
        if isinstance(detail["input"], str) and (remedy := remedy_for(detail["input"])):
            return cause, remedy
        if kind == "model_type":
            return cause, tr("Give a mapping, with keys from: {names}.", names=", ".join(_keys_at(detail["loc"])[:9]))
    remedies = {
        "mapping": tr("Give a mapping of keys."),
        "list": tr("Give a list, as in [a, b]."),
        "text": tr("Give text, in quotes if need be."),
        "switch": tr("Use true or false."),
    }
    return cause, remedies.get(_KINDS.get(kind.partition("_")[0], ""), detail["msg"] + ".")


def _keys_at(location: tuple[int | str, ...]) -> list[str]:
    model: type[BaseModel] = Manifest
    skip = False
    for step in location:
        field = None if skip else model.model_fields.get(str(step))
        # Below a mapping such as `slots`, the next step is the user's own name.
        skip = field is not None and str(field.annotation).startswith("dict")
        model = next(_models(field.annotation), model) if field else model
    return [field.alias or name for name, field in model.model_fields.items()]


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)
