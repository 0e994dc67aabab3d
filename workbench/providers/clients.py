"""The makers' clients, set up so that a key reaches its own endpoint and no other."""

import importlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from workbench.providers.endpoints import Endpoint
from workbench.providers.faults import Refusal
from workbench.providers.keys import redacted

_AMBIENT = ("OPENAI_", "ANTHROPIC_", "AZURE_OPENAI_")
# Given no key at all, a client looks for one in the environment and in its own files.
_NO_KEY = "none"
_STREAM_ERRORS = {
    **dict.fromkeys(("rate_limit_error", "rate_limit_exceeded"), 429),
    **dict.fromkeys(("invalid_request_error", "invalid_prompt", "BadRequestError", "content_filter"), 400),
    "authentication_error": 401,
    "permission_error": 403,
    "not_found_error": 404,
}


def open_client(endpoint: Endpoint, key: str) -> Any:
    """An asynchronous client that neither retries nor follows redirects. Call it before starting threads."""

    async def drop_stand_in(request: Any) -> None:
        for header in ("authorization", "x-api-key"):
            request.headers.pop(header, None)

    # A proxy can't reach this computer's loopback, and needn't see what is sent there.
    with _hidden(lambda name: name.startswith(_AMBIENT) or (endpoint.local and name.endswith("_PROXY"))):
        sdk = importlib.import_module("anthropic" if endpoint.protocol == "anthropic" else "openai")
        http = sdk.DefaultAsyncHttpxClient(
            follow_redirects=False,
            trust_env=not endpoint.local,
            event_hooks={"request": [] if key else [drop_stand_in]},
        )
        options = {"api_key": key or _NO_KEY, "max_retries": 0, "timeout": None, "http_client": http}
        if endpoint.protocol == "anthropic":
            client = sdk.AsyncAnthropic(base_url=endpoint.url.removesuffix("/v1"), **options)
            client.messages  # noqa: B018 - its slow import must not count as the server's time
        else:
            client = sdk.AsyncOpenAI(base_url=endpoint.url, **options)
            client.responses if endpoint.api == "openai-responses" else client.chat.completions  # noqa: B018
        return client


@contextmanager
def _hidden(hides: Callable[[str], bool]) -> Iterator[None]:
    """The clients read keys, headers, organisations and URLs from variables, whatever server they talk to."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if hides(name.upper())}
    try:
        yield
    finally:
        os.environ.update(hidden)


def refusal_of(error: BaseException, key: str) -> Refusal | None:
    """What the server said, if this is either client's error for an answer."""
    body, status = getattr(error, "body", None), getattr(error, "status_code", None)
    if body is None and status is None:
        return None
    if isinstance(body, dict):
        body = body.get("error") or body
    fields = body if isinstance(body, dict) else {"message": body}
    if status in (None, 200):  # an error within a stream
        words = [str(fields.get(name)) for name in ("code", "status", "type")]
        stated = (int(word) if re.fullmatch("[45][0-9][0-9]", word) else _STREAM_ERRORS.get(word) for word in words)
        status = next(filter(None, stated), 500)
    detail = str(fields.get("message") or fields.get("detail") or "")
    headers = getattr(getattr(error, "response", None), "headers", {})
    return Refusal(
        int(status or 500),
        redacted(detail, key),
        f"{fields.get('code')} {fields.get('type')}",
        {name.lower(): redacted(value, key) for name, value in headers.items()},
    )
