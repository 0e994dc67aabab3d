"""The preview's commands."""

from workbench.deferred import Deferred
from workbench.gui.core.command import Command
from workbench.gui.core.features import Feature
from workbench.i18n import mark

_COPY = Deferred("workbench.gui.panes.preview.copy_export.copy_prompt")
_EXPORT = Deferred("workbench.gui.panes.preview.copy_export.export_prompt")
_FIND = Deferred("workbench.gui.panes.preview.copy_export.find_in_prompt")

FEATURE = Feature(
    commands=(
        Command("preview.copy", mark("Copy the system prompt"), "prompt", "Ctrl+Shift+C", _COPY, 400),
        Command("preview.export", mark("Export the system prompt…"), "prompt", "Ctrl+Shift+E", _EXPORT, 410),
        Command("preview.find", mark("Find in the prompt"), "prompt", "", _FIND, 420, show="prompt"),
    )
)
