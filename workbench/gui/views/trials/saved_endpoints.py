"""A window's endpoints, shared by the Trials view and Preferences."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.providers import endpoints, keys
from workbench.providers.endpoints import Endpoint
from workbench.worker.client import Worker


class Endpoints(QObject):
    changed = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        # A keyring can wait for its password and a server for its timeout, so neither shares a lane.
        self.keyring = model.lanes.new_lane()
        self._asking = model.lanes.new_lane(Worker(), patience=0)

    @property
    def all(self) -> list[Endpoint]:
        return endpoints.saved_endpoints(self._model.settings)

    @property
    def current(self) -> Endpoint | None:
        return endpoints.current_endpoint(self._model.settings)

    def choose(self, name: str) -> None:
        self._model.settings.set("endpoint", name)
        self._announce()

    def put(self, endpoint: Endpoint, old: Endpoint | None = None) -> None:
        """Raises `UsageError` if the name is taken."""
        endpoints.put_endpoint(self._model.settings, endpoint, old.name if old else None)
        self._release_key(old)
        self._announce()

    def set_model(self, name: str) -> None:
        if (current := self.current) and current.model != name.strip():
            self.put(replace(current, model=name.strip()), current)

    def remove(self, endpoint: Endpoint) -> None:
        endpoints.save_endpoints(self._model.settings, [other for other in self.all if other.name != endpoint.name])
        self._release_key(endpoint)
        self._announce()

    def list_models(
        self,
        endpoint: Endpoint,
        owner: QObject,
        done: Callable[[list[str]], object],
        failed: Callable[[WorkbenchError], object],
        key: str = "",
    ) -> None:
        """`key` is one that was typed for this endpoint and isn't stored yet."""
        self._asking.run("models", jobs.list_models, endpoint, key, done=done, failed=failed, owner=owner)

    def _release_key(self, old: Endpoint | None) -> None:
        if old and old.keyring and not any(other.keyring and other.url == old.url for other in self.all):
            self.keyring.run(("forget", old.url), keys.forget_key, old.url)

    def _announce(self) -> None:
        self._model.save_settings()
        self.changed.emit()
