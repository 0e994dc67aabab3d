"""The form that adds or changes an endpoint."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from workbench.errors import UsageError, WorkbenchError
from workbench.gui.views.trials.saved_endpoints import Endpoints
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import FormDialog
from workbench.gui.widgets.forms import choice_box, form_layout
from workbench.gui.widgets.labels import Label
from workbench.gui.widgets.styling import row
from workbench.i18n import tr, trn
from workbench.providers.endpoints import MOST_AT_ONCE, PRESETS, PROTOCOLS, Endpoint, checked, origin, provider_of
from workbench.providers.keys import store_key

_SERVERS_OWN = -0.1


class EndpointDialog(FormDialog):
    def __init__(self, parent: QWidget | None, endpoints: Endpoints, old: Endpoint | None = None) -> None:
        super().__init__(parent, tr("Edit the endpoint") if old else tr("Add an endpoint"), lambda: None, tr("Save"))
        self.setMinimumWidth(600)
        self._endpoints, self._old = endpoints, old
        self._name, self._url, self._variable, self._key = QLineEdit(), QLineEdit(), QLineEdit(), QLineEdit()
        self._key.setEchoMode(QLineEdit.EchoMode.Password)
        self._protocol, self._model_name = choice_box(PROTOCOLS), QComboBox(editable=True)
        self._max_tokens = QSpinBox(minimum=1, maximum=1_000_000)
        self._timeout = QDoubleSpinBox(decimals=0, minimum=1, maximum=86_400)
        self._at_once = QSpinBox(minimum=1, maximum=MOST_AT_ONCE)
        self._temperature = QDoubleSpinBox(minimum=_SERVERS_OWN, maximum=2, singleStep=0.1)
        self._temperature.setSpecialValueText(tr("the server's default"))
        self._note = Label("", "muted", wrap=True)
        self._answer = Label("", "muted", wrap=True)
        self._lay_out()
        self._fill(old or PRESETS[0])
        self._url.textChanged.connect(self._follow_url)
        self._variable.textEdited.connect(self._bind_key)
        self._key.textEdited.connect(self._bind_key)

    def accept(self) -> None:
        try:
            endpoint = self._endpoint()
            if any(other.name == endpoint.name and other != self._old for other in self._endpoints.all):
                cause = tr("There is already an endpoint named {name}.", name=endpoint.name)
                raise UsageError(cause, tr("Pick another name."))
        except WorkbenchError as error:
            self._refuse(error)
            return
        if key := self._key.text().strip():
            self.buttons.setEnabled(False)
            done = partial(self._save, replace(endpoint, keyring=True))
            self._endpoints.keyring.run(
                "store", store_key, endpoint.url, key, done=done, failed=self._refuse, owner=self
            )
        else:
            self._save(endpoint)

    def _lay_out(self) -> None:
        form = form_layout()
        form.setSpacing(8)

        def add(title: str, field: QWidget, beside: QWidget | None = None) -> None:
            field.setAccessibleName(title)
            line = row(None, field, *filter(None, [beside]))
            line.setStretch(0, 1)
            form.addRow(title, line)

        first: QWidget = self._name
        if self._old is None:
            first = presets = QComboBox()
            presets.addItems([*(preset.name for preset in PRESETS), tr("Another server")])
            presets.currentIndexChanged.connect(lambda index: self._fill([*PRESETS, Endpoint("", "")][index]))
            add(tr("Start from"), presets)
        add(tr("Name"), self._name)
        add(tr("Base URL"), self._url)
        add(tr("Protocol"), self._protocol)
        add(tr("Key variable"), self._variable)
        add(tr("Or the key"), self._key)
        form.addRow("", self._note)
        add(tr("Model"), self._model_name, Button(tr("List the models"), self._list_models))
        add(tr("Reply limit, in tokens"), self._max_tokens)
        add(tr("Temperature"), self._temperature)
        add(tr("Timeout, in seconds"), self._timeout)
        add(tr("Requests at once"), self._at_once)
        self.body.addLayout(form)
        self.body.addWidget(self._answer)
        self._answer.hide()
        first.setFocus()
        self._url.setPlaceholderText("http://127.0.0.1:8000/v1")
        self._variable.setPlaceholderText(tr("The name of an environment variable"))

    def _fill(self, endpoint: Endpoint) -> None:
        self._name.setText(endpoint.name)
        self._url.setText(endpoint.url)
        self._protocol.setCurrentIndex(self._protocol.findData(endpoint.protocol))
        self._variable.setText(endpoint.key_variable)
        self._key.clear()
        self._model_name.clear()
        self._model_name.setEditText(endpoint.model)
        self._max_tokens.setValue(endpoint.max_tokens)
        self._temperature.setValue(_SERVERS_OWN if endpoint.temperature is None else endpoint.temperature)
        self._timeout.setValue(endpoint.timeout)
        self._at_once.setValue(endpoint.at_once)
        self._bind_key()

    def _bind_key(self) -> None:
        self._bound = origin(self._url.text())
        self._explain()

    def _follow_url(self) -> None:
        """A key that was meant for one server doesn't follow the URL to another."""
        url = self._url.text()
        if self._bound is not None and origin(url) != self._bound:
            self._variable.clear()
            self._key.clear()
            self._bound = None
        if (provider := provider_of(url)) and not self._variable.text():
            self._variable.setText(provider.key_variable)
            self._bound = origin(url)
        self._explain()

    def _explain(self) -> None:
        url = self._url.text().strip()
        stored = self._old and self._old.keyring and self._old.url == url and not self._variable_changed()
        self._key.setPlaceholderText(tr("Stored; type to replace it") if stored else tr("Kept in the system keyring"))
        keyed = bool(stored or self._variable.text() or self._key.text())
        exposed = keyed and url.startswith("http://") and origin(url) is not None and not Endpoint("", url).local
        self._note.set_tone("warning" if exposed else "muted")
        if exposed:
            self._note.setText(tr("With http, the key crosses the network unencrypted."))
        else:
            self._note.setText(tr("The key goes to this URL only. A local server needs none."))

    def _variable_changed(self) -> bool:
        return self._old is not None and self._variable.text().strip() not in ("", self._old.key_variable)

    def _endpoint(self) -> Endpoint:
        temperature = self._temperature.value()
        endpoint = checked(
            Endpoint(
                self._name.text(),
                self._url.text(),
                self._protocol.currentData(),
                self._model_name.currentText(),
                self._variable.text(),
                max_tokens=self._max_tokens.value(),
                temperature=None if temperature < 0 else round(temperature, 2),
                timeout=self._timeout.value(),
                at_once=self._at_once.value(),
            )
        )
        old = self._old
        return replace(
            endpoint, keyring=bool(old and old.keyring and old.url == endpoint.url and not self._variable_changed())
        )

    def _list_models(self) -> None:
        try:
            endpoint = self._endpoint()
        except WorkbenchError as error:
            self._refuse(error)
            return
        self.error.hide()
        self._tell(tr("Asking {url}…", url=endpoint.url), "muted")
        self._endpoints.list_models(endpoint, self, self._take_models, self._refuse, self._key.text())

    def _take_models(self, names: list[str]) -> None:
        typed = self._model_name.currentText()
        self._model_name.clear()
        self._model_name.addItems(names)
        self._model_name.setEditText(typed or next(iter(names), ""))
        self._tell(trn("Connected: {n} model.", "Connected: {n} models.", len(names)), "success")

    def _tell(self, text: str, tone: str) -> None:
        self._answer.set_tone(tone)
        self._answer.show_text(text)

    def _refuse(self, error: WorkbenchError) -> None:
        self.buttons.setEnabled(True)
        self._answer.hide()
        self.error.show_text(str(error))

    def _save(self, endpoint: Endpoint, _stored: None = None) -> None:
        self._endpoints.put(endpoint, self._old)
        super().accept()
