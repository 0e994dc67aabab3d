"""The preview's commands."""

from workbench.deferred import Deferred
from workbench.gui.core.features import Command, Feature
from workbench.i18n import mark

_OWN = Deferred("workbench.gui.panes.preview")

FEATURE = Feature(
    commands=(
        Command(
            "preview.copy", mark("Copy the system prompt"), "prompt", "Ctrl+Shift+C", _OWN.copy_export.copy_prompt, 400
        ),
        Command("preview.copy_all", mark("Copy all messages"), "prompt", "", _OWN.copy_export.copy_messages, 405),
        Command(
            "preview.export",
            mark("Export the system prompt…"),
            "prompt",
            "Ctrl+Shift+E",
            _OWN.copy_export.export_prompt,
            410,
        ),
        Command("preview.find", mark("Find in the prompt"), "prompt", order=420, show="prompt"),
    )
)
