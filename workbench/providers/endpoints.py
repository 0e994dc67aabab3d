"""Where requests go. Endpoints are the user's settings: nothing here reads a workspace."""

import ipaddress
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from workbench.errors import UsageError
from workbench.i18n import mark, tr
from workbench.providers.requests import DEFAULT_MAX_TOKENS
from workbench.settings import Settings

PROTOCOLS = {
    "openai": mark("OpenAI-compatible"),
    "openai-responses": mark("OpenAI Responses"),
    "anthropic": mark("Anthropic Messages"),
}
MOST_AT_ONCE = 16
_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Endpoint:
    """Holds no key: `key_variable` names an environment variable, and `keyring` says that one is stored for `url`.

    `timeout` is the longest silence, in seconds. `at_once` is how many requests may be in flight.
    """

    name: str
    url: str
    protocol: str = "openai"
    model: str = ""
    key_variable: str = ""
    keyring: bool = False
    max_tokens: int = DEFAULT_MAX_TOKENS
    temperature: float | None = None
    timeout: float = 120.0
    at_once: int = 1

    @property
    def api(self) -> str:
        """The protocol that is spoken. OpenAI's current models take tools only through Responses."""
        provider = provider_of(self.url)
        is_openai = self.protocol == "openai" and provider is not None and provider.name == "OpenAI"
        return "openai-responses" if is_openai else self.protocol

    @property
    def local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            address = ipaddress.ip_address(host)
            return address.is_loopback or address.is_unspecified
        return host == "localhost"


PRESETS = (
    Endpoint("Ollama", "http://127.0.0.1:11434/v1"),
    Endpoint("llama.cpp", "http://127.0.0.1:8080/v1"),
    Endpoint("vLLM", "http://127.0.0.1:8000/v1"),
    Endpoint("OpenAI", "https://api.openai.com/v1", key_variable="OPENAI_API_KEY", at_once=4),
    Endpoint("Anthropic", "https://api.anthropic.com", "anthropic", key_variable="ANTHROPIC_API_KEY", at_once=4),
    Endpoint("DeepSeek", "https://api.deepseek.com/v1", key_variable="DEEPSEEK_API_KEY", at_once=4),
    Endpoint("Qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", key_variable="DASHSCOPE_API_KEY", at_once=4),
)
_MAKERS = {"claude-": "Anthropic", "gpt-": "OpenAI", "deepseek-": "DeepSeek"}


def origin(url: str) -> tuple[str, str, int] | None:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in _PORTS and parts.hostname:
            return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]
    return None


def provider_of(url: str) -> Endpoint | None:
    """The hosted provider whose own server this is: the same scheme, host and port."""
    return next((preset for preset in PRESETS if preset.key_variable and origin(preset.url) == origin(url)), None)


def base_url(text: str) -> str:
    """What was typed or pasted, as a base URL. An error never repeats the text, which may hold a key."""
    text = text.strip()
    if origin(text) is None or re.search(r"[\s\\\x00-\x1f]", text):
        raise UsageError(tr("The endpoint isn't a URL."), tr("Give a base URL such as http://127.0.0.1:8000/v1."))
    parts = urlsplit(text)
    if "@" in parts.netloc or parts.query or parts.fragment:
        cause = tr("An endpoint's URL can't hold a user name, a password or a query.")
        raise UsageError(cause, tr("Keep the key in an environment variable or in the keyring."))
    path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/messages").removesuffix("/responses")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def checked(endpoint: Endpoint) -> Endpoint:
    """The endpoint in its usual spelling. Raises `UsageError`."""
    url, variable = base_url(endpoint.url), endpoint.key_variable.strip().removeprefix("$")
    if endpoint.protocol not in PROTOCOLS:
        raise UsageError(tr("The protocol must be one of: {names}.", names=", ".join(PROTOCOLS)))
    # Some keys are valid names, but none is written in capitals alone or is this short.
    if variable and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[A-Za-z_][A-Za-z0-9_]{0,23}", variable):
        cause = tr("That isn't the name of an environment variable.")
        raise UsageError(cause, tr("Give the variable's name, such as MY_API_KEY, and not the key itself."))
    if not (endpoint.max_tokens >= 1 and 0 < endpoint.timeout < math.inf and 1 <= endpoint.at_once <= MOST_AT_ONCE):
        raise UsageError(tr("The reply limit, the timeout and the requests at once must be above 0."))
    if endpoint.temperature is not None and not 0 <= endpoint.temperature <= 2:
        raise UsageError(tr("The temperature must be between 0 and 2."))
    name = endpoint.name.strip() or urlsplit(url).netloc
    return replace(endpoint, name=name, url=url, model=endpoint.model.strip(), key_variable=variable)


def _read(record: Any) -> Endpoint | None:
    try:
        return checked(Endpoint(**{key: record[key] for key in Endpoint.__dataclass_fields__ if key in record}))
    except (UsageError, TypeError, AttributeError):
        return None


def saved_endpoints(settings: Settings) -> list[Endpoint]:
    return list(filter(None, map(_read, settings.get("endpoints", list[Any]()))))


def save_endpoints(settings: Settings, endpoints: Iterable[Endpoint]) -> None:
    """Records that can't be read are kept as they are."""
    unread = [record for record in settings.get("endpoints", list[Any]()) if _read(record) is None]
    settings.set("endpoints", [*map(asdict, endpoints), *unread])


def put_endpoint(settings: Settings, endpoint: Endpoint, replacing: str | None = None) -> None:
    """Add an endpoint, or replace the one with that name. It becomes the current one."""
    endpoints = saved_endpoints(settings)
    if any(other.name == endpoint.name != replacing for other in endpoints):
        raise UsageError(tr("There is already an endpoint named {name}.", name=endpoint.name), tr("Pick another name."))
    endpoints = [endpoint if other.name == replacing else other for other in endpoints]
    save_endpoints(settings, endpoints if endpoint in endpoints else [*endpoints, endpoint])
    settings.set("endpoint", endpoint.name)


def current_endpoint(settings: Settings) -> Endpoint | None:
    endpoints, name = saved_endpoints(settings), settings.get("endpoint", "")
    return next((endpoint for endpoint in endpoints if endpoint.name == name), endpoints[0] if endpoints else None)


def find_endpoint(settings: Settings, given: str | None, model: str = "") -> Endpoint:
    """`given` is a URL or a name. Without it: the current endpoint, or else the model's maker."""
    saved = saved_endpoints(settings)
    if given is None:
        if current := current_endpoint(settings):
            return current
        given = next((name for prefix, name in _MAKERS.items() if model.startswith(prefix)), None)
    if given is None:
        raise UsageError(
            tr("No endpoint is set."), tr("Pass --endpoint with a base URL such as http://127.0.0.1:8000/v1.")
        )
    if named := next((one for one in (*saved, *PRESETS) if one.name.casefold() == given.casefold()), None):
        return named
    url = base_url(given)
    if known := next((one for one in saved if one.url == url), None):
        return known
    provider = provider_of(url)
    return replace(provider, url=url) if provider else Endpoint(urlsplit(url).netloc, url)


def endpoint_for(name_or_url: str | None, **given: Any) -> Endpoint:
    """The user's endpoint, with the fields that are `given` and not None. Raises `UsageError`."""
    endpoint = find_endpoint(Settings.for_user(), name_or_url, given.get("model") or "")
    endpoint = checked(replace(endpoint, **{name: value for name, value in given.items() if value is not None}))
    if not endpoint.model:
        raise UsageError(tr("No model is named."), tr("Pass --model NAME."))
    return endpoint
