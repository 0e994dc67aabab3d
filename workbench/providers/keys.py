"""An endpoint's key, from the environment or the system keyring. It goes nowhere but to that endpoint."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.errors import WorkbenchError
from workbench.i18n import tr
from workbench.providers.endpoints import Endpoint, provider_of

SERVICE = "prompt-workbench"
# Local servers are given keys such as "x" or "none", which also occur in ordinary text.
_SHORTEST_SECRET = 8


class ApiKeyError(WorkbenchError):
    rule = "key"


def variable_of(endpoint: Endpoint) -> str:
    """The variable that the user bound to the endpoint, or the provider's own on the provider's own server."""
    provider = provider_of(endpoint.url)
    return endpoint.key_variable or (provider.key_variable if provider else "")


def key_for(endpoint: Endpoint) -> str:
    """Empty if the endpoint needs none. The keyring may wait for the user, so call this off the window's thread."""
    variable, key = variable_of(endpoint), ""
    if endpoint.keyring:
        import keyring

        with _keyring_faults():
            key = keyring.get_password(SERVICE, endpoint.url) or ""
    key = (key or os.environ.get(variable, "")).strip()
    if not key and (variable or endpoint.keyring):
        remedy = tr("Enter it in Preferences › Endpoints.")
        if variable:
            remedy = tr(
                "Set {variable} and start again, or enter the key in Preferences › Endpoints.", variable=variable
            )
        raise ApiKeyError(tr("There is no key for {name}.", name=endpoint.name), remedy)
    return sendable(key)


def store_key(url: str, key: str) -> None:
    """Keys are filed under the URL, so an endpoint that moves doesn't take its key along."""
    import keyring

    key = sendable(key.strip())
    with _keyring_faults():
        keyring.set_password(SERVICE, url, key)
        if keyring.get_password(SERVICE, url) != key:
            raise RuntimeError("the keyring keeps nothing")


def forget_key(url: str) -> None:
    import keyring

    with _keyring_faults():
        if keyring.get_password(SERVICE, url) is not None:
            keyring.delete_password(SERVICE, url)


def describe_key(endpoint: Endpoint) -> str:
    """Where the key comes from, without asking the keyring."""
    variable = variable_of(endpoint)
    if endpoint.keyring:
        return tr("key in the system keyring")
    if not variable:
        return tr("no key")
    if os.environ.get(variable):
        return tr("key from {variable}", variable=variable)
    return tr("{variable} isn't set", variable=variable)


def redacted(text: str, key: str) -> str:
    """Servers repeat a bad key in their errors."""
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text


def sendable(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise ApiKeyError(tr("The key holds characters that no key has."), tr("Copy it again, and nothing else."))
    return key


@contextmanager
def _keyring_faults() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each backend raises its own kinds
        cause = tr("The system keyring can't be used ({reason}).", reason=type(error).__name__)
        raise ApiKeyError(cause, tr("Unlock it, or keep the key in an environment variable.")) from None
