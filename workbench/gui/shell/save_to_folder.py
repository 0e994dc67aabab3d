"""The window's edits of the manifest: settings and scenarios that are saved to the folder."""

from dataclasses import replace
from functools import partial

from workbench.gui.core.saved_notice import say_saved
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.dialogs import ask, ask_text
from workbench.i18n import tr
from workbench.model.dialect_choices import without_dialect
from workbench.model.project import MANIFEST
from workbench.project.manifest import edit_settings


def save_dialect(model: Model) -> None:
    if model.edit_manifest(lambda text: edit_settings.with_dialect(text, model.project, model.selection)):
        model.select(without_dialect(model.project, model.chosen))
        say_saved(model)


def save_settings(model: Model) -> None:
    if model.edit_manifest(lambda text: edit_settings.with_settings(text, model.project, model.selection)):
        model.select(edit_settings.after_settings(model.project, model.chosen))
        say_saved(model)


def save_entry(model: Model, entry: str) -> None:
    if model.edit_manifest(lambda text: edit_settings.with_entry(text, model.project, entry)):
        say_saved(model)


def ask_scenario_name(model: Model) -> None:
    label = tr("The modes, the persona and your values go into {file} under this name:", file=MANIFEST)
    name = model.selection.scenario or ""
    ask_text(model.window, tr("Save values as a scenario"), label, partial(_confirm, model), name, tr("Save"))


def _confirm(model: Model, name: str) -> None:
    if name != model.selection.scenario and any(scenario.name == name for scenario in model.project.scenarios):
        text = tr("There is already a scenario named {name}.", name=name)
        ask(model.window, tr("Save values as a scenario"), text, [(tr("Replace it"), partial(_save, model, name))])
    else:
        _save(model, name)


def _save(model: Model, name: str) -> None:
    if model.edit_manifest(lambda text: edit_settings.with_new_scenario(text, name, model.project, model.selection)):
        model.select(replace(model.chosen, scenario=name, values={}, persona=None, without=frozenset()))
        say_saved(model)
