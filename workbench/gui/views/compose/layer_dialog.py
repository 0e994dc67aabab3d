"""The form for one layer."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from workbench.errors import UsageError
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import choice_box, form_layout
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import row
from workbench.gui.widgets.text_fields import MessageField
from workbench.i18n import mark, tr
from workbench.model.layer_outline import AUTHORS
from workbench.model.project import MANIFEST
from workbench.project.manifest.edit_layers import HOLDERS, Spec, specs_of

# Each key that gives a layer its content: its title, the label of its field, and what it does.
_SOURCES = {
    "file": (mark("A file"), mark("File"), mark("Sent as it is, without its header. A new name creates the file.")),
    "text": (mark("Text"), mark("Text"), mark("Sent as it is, and kept in workbench.yaml.")),
    "template": (
        mark("A template"),
        mark("File"),
        mark("Rendered with the modes and slots. A new name creates the file."),
    ),
    "value": (mark("A value"), mark("Expression"), mark("A slot, a collection, or any Jinja expression.")),
    "use": (mark("Another layer again"), mark("Layer"), mark("The same layer, in a second position.")),
    "entry": (mark("The entry"), "", mark("The template that is chosen or discovered as the entry.")),
    "group": (mark("A group"), "", mark("Joins the layers inside it. Right-click it in the tree to add one.")),
    "first_of": (
        mark("The first of several"),
        "",
        mark("Takes the first layer inside it that applies and isn't blank."),
    ),
    "cache_boundary": (mark("A cache boundary"), "", mark("What stands above it can be cached.")),
}
_PLACES = {"": mark("System prompt"), "first_message": mark("Before the first message"), "turn": mark("With each turn")}
_ROLES = {"": mark("None"), "rule": mark("Hard rule"), "reference": mark("Reference"), "example": mark("Example")}
_UNITS = {"chars": mark("characters"), "tokens": mark("tokens"), "bytes": mark("bytes")}
_SWITCHES = {
    "locked": mark("Locked against lower authors"),
    "optional": mark("Its file may be missing"),
    "volatile": mark("Changes from turn to turn"),
    "untrusted": mark("Untrusted text"),
    "frozen": mark("Kept by a snapshot"),
    "disabled": mark("Disabled"),
}


class LayerDialog(FormDialog):
    """`submit` gets every key for a `new` layer, and otherwise only those that the user changed. None is unset."""

    def __init__(
        self, model: Model, manifest: str, spec: Spec, submit: Callable[[Spec], object], *, top: bool, new: bool
    ) -> None:
        title = tr("Add a layer") if new else tr("Configure the layer")
        super().__init__(model.window, title, lambda: submit(self._answer()), tr("Add") if new else tr("Apply"))
        self.setMinimumWidth(560)
        self._spec, self._new, project = spec, new, model.project
        self._source = source = next((key for key in _SOURCES if spec.get(key) is not None), "")
        ids = [
            str(other["id"]) for other in specs_of(manifest).values() if other.get("id") not in (None, spec.get("id"))
        ]
        files = [path for path, file in project.files.items() if path != MANIFEST and file.kind != "data"]
        values = sorted(project.input_names)
        self._suggestions = {"file": files, "template": files, "value": values, "use": ids}

        kinds = {key: titles[0] for key, titles in _SOURCES.items() if new or (key in HOLDERS) == (source in HOLDERS)}
        self.kind = choice_box(kinds if source else {"": mark("Nothing: it only disables")} | kinds, source)
        self.content = _typed((), "")
        self.text = MessageField(str(spec.get("text", "")))
        self._hint = Label("", "muted", wrap=True)
        self.id = _line(spec.get("id"), tr("Optional. Shown in the tree"))
        self.when = _line(spec.get("when"), tr("Always. Or a condition, such as mode == 'plan'"))
        self.place = choice_box(_PLACES, spec.get("place"))
        self.author = choice_box({"": mark("As its group, or product"), **AUTHORS}, spec.get("author"))
        self.role = choice_box(_ROLES, spec.get("role"))
        self.owner = _typed(project.capabilities, spec.get("owner"), tr("None"))
        self.replaces = _typed(ids, spec.get("replaces"), tr("No other layer"))
        self.wrap = _line(spec.get("wrap"), tr("No tag. Or one such as system-reminder"))
        self.wrap.setEnabled(not isinstance(spec.get("wrap"), list))
        self.switches = {key: QCheckBox(tr(text)) for key, text in _SWITCHES.items()}
        for key, box in self.switches.items():
            box.setChecked(spec.get(key) is True)
        budget = self._budget_row(spec.get("budget") or {})
        self.place.setEnabled(top)
        self.switches["frozen"].setEnabled(top)

        self._form = form_layout()
        self._form.setVerticalSpacing(6)
        self._details = {
            tr("Sent"): self.place,
            tr("Author"): self.author,
            tr("Role"): self.role,
            tr("Capability"): self.owner,
            tr("Replaces"): self.replaces,
            tr("Wrapped in"): self.wrap,
            tr("Budget"): budget,
            " ": self._switch_grid(),
        }
        head = {tr("Content"): self.kind, tr("File"): self.content, tr("Text"): self.text, "": self._hint}
        for label, field in {**head, tr("Name"): self.id, tr("When"): self.when, **self._details}.items():
            field.setAccessibleName(label.strip())
            self._form.addRow(Label(label), field)
        self.body.addLayout(self._form)
        self.body.addStretch(1)
        self.kind.currentIndexChanged.connect(self._show_kind)
        self._show_kind()
        self.content.setEditText(str(spec[source]) if source in self._suggestions else "")
        self._start = self._values()
        (self.content if new else self.kind).setFocus()

    def _budget_row(self, budget: Mapping[str, Any]) -> QWidget:
        unit = next((unit for unit in _UNITS if budget.get(unit)), "chars")
        self.limit = QSpinBox(maximum=10**8, singleStep=100)
        self.limit.setSpecialValueText(tr("No limit"))
        self.limit.setValue(min(int(float(budget.get(unit) or 0)), self.limit.maximum()))
        self.unit = choice_box(_UNITS, unit)
        self.marker = _line(
            budget.get("marker", "").replace("\n", "\\n") if budget.get("marker") else "", tr("Marker for the cut")
        )
        for widget, name in (
            (self.limit, tr("Limit")),
            (self.unit, tr("Unit")),
            (self.marker, tr("Marker for the cut")),
        ):
            widget.setAccessibleName(name)
        holder = QWidget()
        row(holder, self.limit, self.unit, self.marker, gap=6)
        return holder

    def _switch_grid(self) -> QWidget:
        holder = QWidget()
        grid = QGridLayout(holder)
        grid.setContentsMargins(0, 4, 0, 0)
        for index, box in enumerate(self.switches.values()):
            grid.addWidget(box, *divmod(index, 2))
        return holder

    def _show_kind(self) -> None:
        kind = self.kind.currentData()
        _, label, hint = _SOURCES.get(kind, ("", "", ""))
        typed = self.content.currentText()
        self.content.clear()
        self.content.addItems(self._suggestions.get(kind, []))
        self.content.setEditText(typed)
        self.content.setAccessibleName(tr(label))
        if isinstance(caption := self._form.labelForField(self.content), Label):
            caption.setText(tr(label))
        self._hint.setText(tr(hint))
        self._form.setRowVisible(self.content, kind in self._suggestions)
        self._form.setRowVisible(self.text, kind == "text")
        for field in self._details.values():
            self._form.setRowVisible(field, kind != "cache_boundary")
        self.switches["optional"].setEnabled(kind in ("file", "template"))
        self.adjustSize()

    def _values(self) -> dict[str, Any]:
        kind, marker = self.kind.currentData(), self.marker.text().replace("\\n", "\n")
        members = self._spec[self._source] if self._source in HOLDERS else []
        contents = {"text": self.text.text(), "entry": True, "cache_boundary": True, **dict.fromkeys(HOLDERS, members)}
        content = contents.get(kind, self.content.currentText().strip())
        details = {
            "place": self.place.currentData(),
            "author": self.author.currentData(),
            "role": self.role.currentData(),
            "owner": self.owner.currentText().strip(),
            "replaces": self.replaces.currentText().strip(),
            "wrap": self.wrap.text().strip().strip("<>"),
            "budget": self.limit.value()
            and {self.unit.currentData(): self.limit.value(), **({"marker": marker} if marker else {})},
            **{key: box.isChecked() for key, box in self.switches.items()},
        }
        return {
            "id": self.id.text().strip() or None,
            **{key: content if key == kind else None for key in _SOURCES},
            "when": self.when.text().strip() or None,
            **{key: value if value and kind != "cache_boundary" else None for key, value in details.items()},
        }

    def _answer(self) -> Spec:
        values, kind = self._values(), self.kind.currentData()
        if values.get(kind) == "":
            raise UsageError(tr("The layer has no content yet."), tr("Fill in {field}.", field=tr(_SOURCES[kind][1])))
        return {key: value for key, value in values.items() if self._new or value != self._start[key]}


def _line(value: object, placeholder: str) -> QLineEdit:
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    field = QLineEdit(text.replace("\n", " "), placeholderText=placeholder)
    field.setCursorPosition(0)
    return field


def _typed(suggestions: Iterable[str], value: object, placeholder: str = "") -> QComboBox:
    """What is typed is never completed unasked: a new name may be the start of an old one."""
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.addItems(list(suggestions))
    box.setEditText("" if value is None else str(value))
    if (completer := box.completer()) and (field := box.lineEdit()):
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        field.setPlaceholderText(placeholder)
    return box
