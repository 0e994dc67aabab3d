"""Taking the prompt out of the window, exactly as it was rendered."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from workbench.gui.core.window_model import Model
from workbench.gui.services.assumption_notice import refuse_assumed
from workbench.gui.services.export_dialog import export_text
from workbench.i18n import tr, trn
from workbench.model.choices import describe


def _with_prompt(model: Model, use: Callable[[str], object]) -> None:
    """Waits for a render that is on its way, and refuses a stale text."""
    if model.lanes.preview.busy():
        model.rendered.connect(partial(_with_prompt, model, use), Qt.ConnectionType.SingleShotConnection)
    elif model.stale:
        model.notify(tr("The prompt doesn't render, so there is no current text. Mend the error first."))
    elif model.assembly.assumed:
        refuse_assumed(model)
    else:
        use(model.assembly.text)


def copy_prompt(model: Model) -> None:
    def copy(text: str) -> None:
        QApplication.clipboard().setText(text)
        model.notify(trn("Copied {n} character.", "Copied {n} characters.", len(text)))

    _with_prompt(model, copy)


def export_prompt(model: Model) -> None:
    words = "".join(c if c.isalnum() else " " for c in describe(model.project, model.selection)).split()
    ending = "-".join(["", *words])[:60] + ".md"
    _with_prompt(model, partial(export_text, model, tr("Export the system prompt"), ending))
