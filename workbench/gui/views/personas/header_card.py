"""The card of a file's header."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from workbench.errors import UsageError, WorkbenchError
from workbench.files.headers import header_fields, read_header
from workbench.findings import Finding
from workbench.gui.core.window_model import Model
from workbench.gui.views.personas.avatar import AvatarButton
from workbench.gui.views.personas.field_controls import FieldList, Path
from workbench.gui.views.personas.form_link import Editing
from workbench.gui.views.personas.hints import Hints
from workbench.gui.views.personas.text_box import TextBox
from workbench.gui.widgets.buttons import LinkButton, add_item, context_menu
from workbench.gui.widgets.dialogs import ask_text
from workbench.gui.widgets.styling import column, row, styled
from workbench.i18n import tr
from workbench.personas.fields import LABELS, blank_value, form_fields
from workbench.personas.header_edit import check_room_for_header, remove_field, set_field
from workbench.personas.persona_parser import parse
from workbench.personas.skill_limits import is_skill

CARD_MARGINS = (12, 10, 4, 8)


class HeaderCard(QWidget):
    def __init__(self, model: Model, editing: Editing, apply: Callable[[Finding], object]) -> None:
        super().__init__()
        self._model, self._editing = model, editing
        self._typing: tuple[object, str] = (None, "")
        path = editing.document.path
        self.fields = FieldList(lambda: [tool.name for tool in model.good.tools], path in model.project.personas)
        self.fields.changed.connect(self._set)
        self.fields.removed.connect(self._remove)
        self.raw = TextBox(tr("Header"))
        self.raw.typed.connect(lambda head: editing.type(replace(editing.persona, head=head + "\n"), self.raw))
        self.hints = Hints(apply)
        self.add = LinkButton(tr("+ Add field"), self._offer)
        adding = row(None, self.add, None)
        self.avatar = AvatarButton(model, posixpath.dirname(path))
        self.avatar.picked.connect(lambda name: self._set(("avatar",), name, None))
        top = row(None, gap=10)
        top.addWidget(self.avatar, 0, Qt.AlignmentFlag.AlignTop)
        top.addWidget(self.fields, 1)
        self._box = column(self, top, self.raw, adding, self.hints, margins=CARD_MARGINS, gap=4)

    def refresh(self) -> None:
        self._typing = (None, "")
        head = self._editing.persona.head
        header = read_header(head)
        unreadable = bool(header and header.problem and not header.fields)
        self.raw.set_value(head.removesuffix("\n") if unreadable else "")
        self.raw.setVisible(unreadable)
        self.add.setVisible(not unreadable)
        self.fields.show_values(header.fields if header else {})
        self.avatar.setVisible(bool(header and "avatar" in header.fields))
        self.avatar.show_picture(header.fields.get("avatar") if header else "")
        # Without a header there is nothing to frame.
        styled(self, role="card" if head else "")
        self._box.setContentsMargins(*(CARD_MARGINS if head else (0, 0, 4, 0)))

    def _set(self, path: Path, value: Any, box: object) -> None:
        persona = self._editing.persona
        # Each key is applied to the header as it was before the first, so quotes that were needed for a moment go.
        if box is None or self._typing[0] is not box:
            self._typing = (box, persona.head)
        try:
            if not persona.head:
                check_room_for_header(persona.text, self._editing.document.path)
            head = set_field(self._typing[1], path, value, self._editing.document.path)
        except WorkbenchError as error:
            self._model.report(error)
            self.refresh()
            return
        changed = replace(persona, head=head) if persona.head else parse(head + persona.text)
        if box is None:
            self._editing.rearrange(changed)
        else:
            self._editing.type(changed, box)

    def _remove(self, path: Path) -> None:
        persona = self._editing.persona
        with self._model.reporting():
            head = remove_field(persona.head, path, self._editing.document.path)
            empty = head.split() in (["---", "---"], ["+++", "+++"])
            self._editing.rearrange(replace(persona, head="", gap="") if empty else replace(persona, head=head))
            self.add.setFocus()

    def _offer(self) -> None:
        self.field_menu().popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))

    def field_menu(self) -> QMenu:
        path, fields = self._editing.document.path, header_fields(self._editing.persona.head)
        usual: tuple[str, ...] = ("name", "description", "emoji", "avatar", "tools", "model", "tags")
        if is_skill(path):
            usual = ("name", "description", "license", "compatibility", "allowed-tools")
        elif path not in self._model.project.personas:
            usual = ("description", "globs", "alwaysApply")
        menu = context_menu(self)
        for key in usual:
            if key not in fields:
                add_item(menu, tr(LABELS[key]) if key in LABELS else key, partial(self._add, key))
        add_item(
            menu, tr("Another field…"), lambda: ask_text(self, tr("Add field"), tr("Name of the field"), self._add)
        )
        if fields:
            removal = menu.addMenu(tr("Remove a field"))
            for key in fields:
                add_item(removal, form_fields({key: ""})[0].label, partial(self._remove, (key,)))
        return menu

    def _add(self, key: str) -> None:
        if key in header_fields(self._editing.persona.head):
            raise UsageError(tr("There is already a field named {name}.", name=key), tr("Choose another name."))
        before = self._editing.persona.head
        self._set((key,), blank_value(key), None)
        self.fields.focus((key,))
        # The quotes of an empty value aren't the user's spelling, so typing starts from the header without it.
        if before:
            self._typing = (self.fields.controls.get((key,)), before)
