"""The bar of a folder that serves a host: which host, the session, where the agent works, and what is modelled."""

from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QMenu, QSizePolicy, QWidget

from workbench.deferred import Deferred
from workbench.editing import host_choices
from workbench.gui.core.window_model import Model
from workbench.gui.shell import mode_toggles, pickers
from workbench.gui.widgets.buttons import Button, MenuButton, add_item
from workbench.gui.widgets.labels import ElidedLabel, Label, tooltip
from workbench.gui.widgets.segmented import Segmented
from workbench.gui.widgets.styling import clear, row, show_all, styled
from workbench.i18n import tr, trn
from workbench.model import choices
from workbench.model.project import StackEntry

_PathPopup = Deferred("workbench.gui.shell.path_popup.PathPopup")
_as_list = Deferred("workbench.files.headers.as_list")


class HostBar(QWidget):
    """Hidden where the folder serves no host that stacks its files."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._basis: object = None
        self._hosts: Segmented | None = None
        self._session: mode_toggles.ModeControl | None = None
        self.setObjectName("host_bar")
        styled(self, role="header", surface="window")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.cwd = MenuButton(tr("Working directory"))
        self.cwd.use_popup(self._choose_cwd)
        self.open_files = MenuButton(tr("The agent's open files"))
        self.open_files.use_popup(self._choose_files)
        self.outside = styled(MenuButton(tr("Your own files"), self._fill_outside, flat=True), tone="warning")
        self.outside.setToolTip(
            tooltip(tr("The host also reads files outside this folder. They are shown if you allow it."))
        )
        self.modelled = ElidedLabel("", "muted")
        self.modelled.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._toggles = row(None, gap=10)
        parts = self._toggles, self.cwd, self.open_files, self.outside, self.modelled
        box = row(self, *parts, margins=(14, 4, 12, 5), gap=10)
        box.setStretchFactor(self.modelled, 1)
        box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.hide()
        for signal in (model.project_changed, model.selection_changed, model.assembly_changed):
            signal.connect(self._refresh)

    @property
    def _stack(self) -> StackEntry | None:
        return self._model.project.stacks.get(self._model.assembly.entry or pickers.current_entry(self._model))

    def _value(self, name: str) -> object:
        """What the user has just chosen may not have been rendered yet."""
        model = self._model
        return model.chosen.values[name] if name in model.chosen.values else model.good.values.get(name)

    def _cwd(self) -> str:
        return str(self._value("cwd") or ".")

    def _opened(self) -> list[str]:
        value = self._value("open_files")
        return list(_as_list(value)) if value else []

    def _refresh(self) -> None:
        model, stack = self._model, self._stack
        self.setVisible(bool(model.project.stacks))
        if not model.project.stacks:
            return
        self._show_toggles(stack)
        opened = self._opened()
        files = trn("{n} file", "{n} files", len(opened)) if len(opened) > 1 else next(iter(opened), tr("none"))
        for button, name, title, value in (
            (self.cwd, "cwd", tr("Directory"), self._cwd()),
            (self.open_files, "open_files", tr("Files open"), files),
        ):
            button.setVisible(stack is not None and name in stack.inputs)
            short = self.fontMetrics().elidedText(value, Qt.TextElideMode.ElideLeft, 130)
            button.set_text(tr("{name}: {value}", name=title, value=short))
        self.cwd.setToolTip(tooltip(f"{self.cwd.accessibleName()}\n{self._cwd()}"))
        self.open_files.setToolTip(tooltip("\n".join([self.open_files.accessibleName(), *opened])))
        self.outside.setVisible(bool(model.good.offered))
        self._show_modelled(stack)

    def _show_toggles(self, stack: StackEntry | None) -> None:
        model, project = self._model, self._model.project
        entries = host_choices.host_entries(project, model.selection)
        modes = (mode for mode in project.modes if mode.name == "session")
        session = next(modes, None) if stack and len(stack.sessions) > 1 else None
        if (entries, session) != self._basis:
            self._basis = entries, session
            clear(self._toggles)
            self._hosts = Segmented(tr("Host"), entries)
            self._hosts.chosen.connect(self._choose_host)
            self._session = None
            if session:
                self._session = mode_toggles.ModeControl(model, session, project.modes.index(session) + 1)
            for widget in filter(None, (Label(tr("Host"), "muted"), self._hosts, self._session)):
                self._toggles.addWidget(widget)
            show_all(self._toggles)
            self._order_tabs()
        if self._hosts:
            own = (entry for entry, each in project.stacks.items() if stack and each.host == stack.host)
            self._hosts.set_value(next(own, next((entry for entry in entries if entry not in project.stacks), None)))
        if self._session and stack:
            self._session.show_value()
            self._session.offer_only(stack.sessions)
            self._session.set_compact(len(entries) > 2)

    def _order_tabs(self) -> None:
        """Qt puts new widgets last, so the toggles move up to the pickers, which then follow them."""
        toggles = [button for button in self.findChildren(Button) if button.parent() is not self]
        for first, second in pairwise([self.cwd, *toggles, self.cwd, self.open_files, self.outside]):
            QWidget.setTabOrder(first, second)

    def _show_modelled(self, stack: StackEntry | None) -> None:
        if stack is None:
            self.modelled.clear()
            return
        label = next(each.label for each in self._model.project.stacks.values() if each.host == stack.host)
        about = tr("The preview follows the rules of {host}. Another version may differ.", host=label)
        if any(layer.approximate and layer.included for layer in self._model.good.layers):
            label = f"{label} · {tr('approximate')}"
            about += "\n" + tr(
                "The host doesn't document its wrappers. Your files' text is exact; what stands round it isn't."
            )
        self.modelled.setText(label)
        self.modelled.setToolTip(tooltip(about))

    def _choose_host(self, entry: str) -> None:
        self._model.select(choices.with_picked_entry(self._model.project, self._model.chosen, entry))

    def _choose_cwd(self) -> None:
        model = self._model
        if stack := self._stack:
            offers = partial(host_choices.folder_choices, model.project, stack, model.tree().paths())
            about = tr("The folder in which the agent is started.")
            _PathPopup(
                self.cwd, about, offers, lambda: [self._cwd()], lambda path: model.set_values({"cwd": path})
            ).show()

    def _choose_files(self) -> None:
        model = self._model
        if stack := self._stack:
            offers = partial(host_choices.file_choices, model.project, stack, model.tree().paths(), self._opened())
            about = tr("Tick the files that the agent has read. Some rules are sent only then.")
            _PathPopup(self.open_files, about, offers, self._opened, self._toggle_file, several=True).show()

    def _toggle_file(self, path: str) -> None:
        opened = self._opened()
        self._model.set_values(
            {"open_files": [each for each in opened if each != path] if path in opened else [*opened, path]}
        )

    def _fill_outside(self, menu: QMenu) -> None:
        for folder in host_choices.outermost(self._model.good.offered):
            add_item(menu, tr("Allow reading {folder}", folder=folder), partial(self._model.allow, Path(folder)))
