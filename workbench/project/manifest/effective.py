"""The manifest in effect: the folder's own, over the stack that its host implies."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING

from workbench.model.project import ManifestSource, Project

if TYPE_CHECKING:
    from workbench.project.manifest.root import Manifest


def manifest_of(project: Project) -> "Manifest | None":
    return manifest_from(project.manifest_source)


@lru_cache(maxsize=16)
def manifest_from(source: ManifestSource) -> "Manifest | None":
    if source.text is None and not source.implied:
        return None
    # Importing pydantic takes longer than a render, so a folder without a manifest does without.
    from workbench.project.manifest.reader import load_manifest
    from workbench.project.manifest.root import Manifest

    own = load_manifest(source.text or "")[0]
    if own.layers or not source.implied:
        return own
    implied = Manifest.model_validate(json.loads(source.implied))
    return own.model_copy(update={"layers": implied.layers, "collections": {**implied.collections, **own.collections}})
