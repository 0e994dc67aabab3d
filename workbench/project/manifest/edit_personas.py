"""Keeping the manifest true when a persona's file is deleted."""

from collections.abc import Iterator
from typing import Any

from workbench.files.yaml import yaml_edit
from workbench.files.yaml.loading import load_yaml
from workbench.model.project import MANIFEST


def released(manifest: str, path: str) -> str:
    """The manifest without the default, scenarios' and trials' choice of this persona."""
    for place in list(_places(load_yaml(manifest, MANIFEST), path)):
        if place == ("personas", "default") or place[-1] == "persona":
            manifest = yaml_edit.remove(manifest, place, file=MANIFEST)
    return manifest


def _places(data: Any, path: str, place: tuple[str | int, ...] = ()) -> Iterator[tuple[str | int, ...]]:
    if isinstance(data, dict | list):
        for step, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _places(part, path, (*place, step))
    elif place and data in (path, "./" + path):
        yield place
