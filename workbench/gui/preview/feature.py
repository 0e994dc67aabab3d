"""The preview's commands."""

from workbench.deferred import Deferred
from workbench.gui.commands.command import Command
from workbench.gui.features import Feature
from workbench.i18n import mark

_COPY = Deferred("workbench.gui.preview.taking.copy_prompt")
_EXPORT = Deferred("workbench.gui.preview.taking.export_prompt")
_FIND = Deferred("workbench.gui.preview.taking.find_in_prompt")

FEATURE = Feature(
    commands=(
        Command("preview.copy", mark("Copy the system prompt"), "prompt", "Ctrl+Shift+C", _COPY, 400),
        Command("preview.export", mark("Export the system prompt…"), "prompt", "Ctrl+Shift+E", _EXPORT, 410),
        Command("preview.find", mark("Find in the prompt"), "prompt", "", _FIND, 420, show="prompt"),
    )
)
