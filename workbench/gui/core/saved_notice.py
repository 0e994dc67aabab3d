"""Telling where an edit of the manifest has gone."""

from workbench.gui.core.window_model import Model
from workbench.i18n import tr
from workbench.model.project import MANIFEST


def say_saved(model: Model) -> None:
    if MANIFEST in model.documents.edits():
        model.notify(tr("Added to {file}, which has unsaved edits. Save it to keep them.", file=MANIFEST))
    else:
        model.notify(tr("Saved to {file}.", file=MANIFEST))
