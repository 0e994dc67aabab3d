"""Preferences. Every change applies at once; a new language applies when the dialog closes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from workbench import i18n
from workbench.gui.core.features import Tab, all_features
from workbench.gui.core.window_model import Model
from workbench.gui.panes.feature_tabs import FeatureTabs
from workbench.gui.shell import appearance
from workbench.gui.shell.main_window import MainWindow
from workbench.gui.shell.open_folder import reopen
from workbench.gui.theme.current import THEMES, ZOOMS
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.labels import Label
from workbench.i18n import mark, tr
from workbench.tokens import TOKENIZERS


def open_preferences(model: Model) -> None:
    dialog = FormDialog(model.window, tr("Preferences"))
    pages = (Tab("general", mark("General"), _general_page), *all_features().preference_pages)
    dialog.body.addWidget(FeatureTabs(model, tr("Preferences"), pages))
    dialog.resize(560, 400)
    dialog.finished.connect(lambda: _change_language(model))
    dialog.open()


def _general_page(model: Model) -> QWidget:
    settings = model.settings
    page = QWidget()
    form = QFormLayout(page)
    form.setContentsMargins(12, 14, 12, 0)
    form.setSpacing(10)

    def add(name: str, options: Mapping[Any, str], current: object, choose: Callable[[Any], object]) -> None:
        box = QComboBox()
        box.setAccessibleName(name)
        for value, title in options.items():
            box.addItem(title, value)
        box.setCurrentIndex(max(0, box.findData(current)))
        box.currentIndexChanged.connect(lambda index: choose(box.itemData(index)))
        form.addRow(name, box)

    themes = {name: tr(title) for name, title in THEMES.items()}
    add(tr("Theme"), themes, settings.get("theme", "system"), partial(appearance.set_look, model, "theme"))
    zooms = {zoom: f"{zoom}%" for zoom in ZOOMS}
    add(tr("Zoom"), zooms, settings.get("zoom", 100), partial(appearance.set_look, model, "zoom"))
    languages = {"": tr("Follow the system"), **i18n.LANGUAGES}
    add(tr("Language"), languages, settings.get("language", ""), partial(settings.set, "language"))
    add(
        tr("Tokenizer"),
        {name: name for name in TOKENIZERS},
        model.chosen.tokenizer,
        lambda name: model.select(replace(model.chosen, tokenizer=name)),
    )
    note = tr("Claude's tokenizer isn't public, so its counts will differ from these.")
    form.addRow("", Label(note, "muted", wrap=True))
    follow = QCheckBox(tr("Scroll the preview to the editor's cursor"))
    follow.setChecked(settings.get("follow_cursor", True))
    follow.toggled.connect(partial(settings.set, "follow_cursor"))
    form.addRow("", follow)
    return page


def _change_language(model: Model) -> None:
    """Widgets take their text when they are built, so the window is built again. It offers unsaved text as drafts."""
    window = model.window
    changed = "language" in model.settings and appearance.chosen_language(model.settings) != i18n.language()
    if changed and isinstance(window, MainWindow):
        QTimer.singleShot(0, window, partial(reopen, window, model.folder))
