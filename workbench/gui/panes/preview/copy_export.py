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


def _with_prompt(model: Model, use: Callable[[list[str]], object]) -> None:
    """Passes on the texts of the messages that have one. Waits for a render on its way, and refuses a stale one."""
    if model.lanes.preview.busy():
        model.rendered.connect(partial(_with_prompt, model, use), Qt.ConnectionType.SingleShotConnection)
    elif model.stale:
        model.notify(tr("The prompt doesn't render, so there is no current text. Mend the error first."))
    elif model.assembly.assumed:
        refuse_assumed(model)
    else:
        use([message.text for message in model.assembly.messages if message.text] or [""])


def _copy(model: Model, text: str) -> None:
    QApplication.clipboard().setText(text)
    model.notify(trn("Copied {n} character.", "Copied {n} characters.", len(text)))


def copy_prompt(model: Model) -> None:
    """Where there is no system prompt, the first message stands for it, as on the command line."""

    def copy(texts: list[str]) -> None:
        _copy(model, texts[0])
        if texts[0] and not model.assembly.text:
            model.notify(tr("There is no system prompt, so the first message was copied."))

    _with_prompt(model, copy)


def copy_messages(model: Model) -> None:
    _with_prompt(model, lambda texts: _copy(model, "\n\n".join(texts)))


def export_prompt(model: Model) -> None:
    words = "".join(c if c.isalnum() else " " for c in describe(model.project, model.selection)).split()
    ending = "-".join(["", *words])[:60] + ".md"
    _with_prompt(model, lambda texts: export_text(model, tr("Export the system prompt"), ending, texts[0]))
