"""Telling the user that the preview takes a condition as true, and so isn't the real prompt."""

from workbench.gui.core.window_model import Model
from workbench.gui.widgets.banner import Banner
from workbench.i18n import tr


def show_assumptions(banner: Banner, model: Model) -> None:
    """Hides the banner if nothing is assumed."""
    if conditions := model.assembly.assumed:
        text = tr("Not the real prompt: the preview assumes {conditions}.", conditions="; ".join(conditions))
        banner.show_message(text, "warning", [(tr("Stop assuming"), model.stop_assuming)])
    else:
        banner.hide()


def refuse_assumed(model: Model) -> None:
    """In place of a copy or an export."""
    model.notify(tr("The preview assumes a condition, so it is not the real prompt. Stop assuming first."))
