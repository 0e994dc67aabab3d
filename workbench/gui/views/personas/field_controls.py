"""The controls for a set of fields: text, switches, chips, and languages side by side."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from workbench.gui.views.personas.chips import Chips
from workbench.gui.views.personas.emoji import EmojiButton
from workbench.gui.views.personas.handles import Removable
from workbench.gui.views.personas.text_box import TextBox, holds, is_alt_delete, is_enter
from workbench.gui.widgets.buttons import add_item
from workbench.gui.widgets.labels import ElidedLabel, Label, tooltip
from workbench.gui.widgets.styling import clear, column, row
from workbench.i18n import tr
from workbench.personas.fields import Field, form_fields

Path = tuple[str | int, ...]
_EMOJI: Path = ("emoji",)
_TOP = Qt.AlignmentFlag.AlignTop


class FieldList(QWidget):
    """`changed(path, value, box)` has the text box that is being typed in, or None for a single act."""

    changed = Signal(object, object, object)
    removed = Signal(object)

    def __init__(self, tools: Callable[[], Sequence[str]], offer_emoji: bool = False) -> None:
        super().__init__()
        self.controls: dict[Path, QWidget] = {}
        self._tools, self._offer_emoji = tools, offer_emoji
        self._fields: dict[Path, Field] = {}
        self._box = column(self, gap=4)

    def show_values(self, values: Mapping[str, Any]) -> None:
        fields = {field.path: field for field in form_fields(values)}
        same = [(f.path, f.kind) for f in fields.values()] == [(f.path, f.kind) for f in self._fields.values()]
        self._fields = fields
        if not same:
            self._build()
        for path, control in self.controls.items():
            field = fields.get(path, Field(path, "text", ""))
            if isinstance(control, TextBox):
                control.set_value(field.text)
            elif isinstance(control, Chips):
                control.set_items(field.items)
            elif isinstance(control, EmojiButton):
                control.set_emoji(field.text)
            elif isinstance(control, QCheckBox):
                control.setChecked(field.value)
        self.setVisible(bool(fields))

    def focus(self, path: Path) -> None:
        if control := self.controls.get(path):
            (control.entry if isinstance(control, Chips) else control).setFocus()

    def _build(self) -> None:
        if (focused := self.focusWidget()) and focused.hasFocus():
            # Hiding the focused control would send the focus out of the form.
            self.setFocus()
        clear(self._box)
        self.controls = {}
        emoji, name = self._fields.get(_EMOJI), self._fields.get(("name",))
        beside_name = name is not None and (
            emoji.kind == "text" and len(emoji.text) < 9 if emoji else self._offer_emoji
        )
        fields = [field for field in self._fields.values() if not (beside_name and field is emoji)]
        metrics = self.fontMetrics()
        width = min(130, max((metrics.horizontalAdvance(field.label) + 6 for field in fields), default=0))
        for path, members in groupby(fields, lambda field: field.group):
            group = list(members)
            line = Removable(tr("Remove {name}", name=group[0].label), partial(self.removed.emit, path))
            label = ElidedLabel(group[0].label, "muted")
            label.elide = Qt.TextElideMode.ElideLeft if len(path) > 1 else Qt.TextElideMode.ElideRight
            label.setFixedSize(max(width, 56), metrics.height() + 12)
            label.setToolTip(tooltip(".".join(map(str, path))))
            box = row(line, margins=(0, 0, Removable.ROOM, 0), gap=4)
            box.addWidget(label, 0, _TOP)
            for field in group:
                if field.language:
                    tag = Label(field.language, "muted")
                    tag.setFixedHeight(label.height())
                    box.addWidget(tag, 0, _TOP)
                control = self.controls[field.path] = self._control(field)
                box.addWidget(control, 1, _TOP if isinstance(control, TextBox) else Qt.AlignmentFlag(0))
            if beside_name and path == ("name",):
                button = self.controls[_EMOJI] = EmojiButton()
                button.picked.connect(lambda picked: self.changed.emit(_EMOJI, picked, None))
                box.addWidget(button, 0, _TOP)
            self._box.addWidget(line)
            line.show()

    def _control(self, field: Field) -> QWidget:
        path, name = field.path, f"{field.label} {field.language}".strip()
        if field.kind == "switch":
            switch = QCheckBox()
            switch.setAccessibleName(name)
            switch.clicked.connect(lambda: self.changed.emit(path, switch.isChecked(), None))
            return switch
        if field.kind != "text":
            chips = Chips(name, field.kind == "tools", self._tools() if field.kind == "tools" else ())
            chips.changed.connect(lambda items: self.changed.emit(path, self._fields[path].with_items(items), None))
            return chips
        box = TextBox(name)
        box.typed.connect(lambda typed: self.changed.emit(path, self._fields[path].with_text(typed), box))
        box.on_key = partial(self._on_key, box, field)
        box.fill_menu = partial(self._fill_menu, field)
        return box

    def _on_key(self, box: TextBox, field: Field, event: QKeyEvent) -> bool:
        if is_alt_delete(event):
            self.removed.emit(field.group)
            return True
        return is_enter(event) and holds(event) and "\n" not in box.value and (box.focusNextChild() or True)

    def _fill_menu(self, field: Field, menu: QMenu) -> None:
        add_item(menu, tr("Remove {name}", name=field.label) + "\tAlt+Del", partial(self.removed.emit, field.group))
