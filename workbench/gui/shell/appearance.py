"""The user's theme, zoom and language, applied to the application."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from workbench import i18n
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.theme.current import ZOOMS
from workbench.i18n import tr
from workbench.settings import Settings


def prepare_application() -> None:
    settings = Settings.for_user()
    QApplication.setWindowIcon(theme.icon("app"))
    apply_theme(settings)
    apply_language(settings)


def apply_theme(settings: Settings) -> None:
    theme.apply(settings.get("theme", "system"), settings.get("zoom", 100))


def chosen_language(settings: Settings) -> str:
    """The setting or, without one, the first of the system's languages that we speak."""
    if (chosen := settings.get("language", "")) in i18n.LANGUAGES:
        return chosen
    spoken = {name.partition("_")[0]: name for name in i18n.LANGUAGES}
    wanted = (name.partition("-")[0] for name in QLocale.system().uiLanguages())
    return next((spoken[name] for name in wanted if name in spoken), "en")


def apply_language(settings: Settings) -> None:
    # A program that embeds the window may have set a language of its own.
    if "language" in settings or i18n.language() == "en":
        i18n.set_language(chosen_language(settings))
    translator = _qt_translator()
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    QApplication.removeTranslator(translator)
    if i18n.language() != "en" and translator.load(f"qtbase_{i18n.language()}", folder):
        QApplication.installTranslator(translator)


@cache
def _qt_translator() -> QTranslator:
    return QTranslator()


def set_look(model: Model, key: str, value: str | int) -> None:
    model.settings.set(key, value)
    apply_theme(model.settings)


def use_light(model: Model) -> None:
    set_look(model, "theme", "light")


def use_dark(model: Model) -> None:
    set_look(model, "theme", "dark")


def use_system(model: Model) -> None:
    set_look(model, "theme", "system")


def zoom_in(model: Model) -> None:
    _zoom(model, min((zoom for zoom in ZOOMS if zoom > model.settings.get("zoom", 100)), default=ZOOMS[-1]))


def zoom_out(model: Model) -> None:
    _zoom(model, max((zoom for zoom in ZOOMS if zoom < model.settings.get("zoom", 100)), default=ZOOMS[0]))


def reset_zoom(model: Model) -> None:
    _zoom(model, 100)


def _zoom(model: Model, percent: int) -> None:
    set_look(model, "zoom", percent)
    model.notify(tr("Zoom {percent}%", percent=percent))
