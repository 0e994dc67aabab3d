"""What a server's refusal means, in words that the user can act on, and whether to try again."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

from workbench.i18n import tr
from workbench.providers.endpoints import Endpoint
from workbench.providers.keys import describe_key
from workbench.providers.replies import Fault
from workbench.shortening import shortened

RETRIES = 3
LONGEST_WAIT = 120.0
PINGING_TIMEOUTS = 10  # how many timeouts a server may fill with nothing but pings
_FIRST_WAIT = 0.5
_DETAIL_CHARS = 300
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|(prompt|input) is too long|too many (input )?tokens|range of input length"
    r"|maximum model length|request_too_large",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(r"insufficient[ _](quota|balance)|credit balance", re.IGNORECASE)


@dataclass(frozen=True)
class Refusal:
    """An error from the server. `detail` is its message, and `code` its name for the error."""

    status: int
    detail: str = ""
    code: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def too_long(self) -> bool:
        return self.status == 413 or (self.status != 429 and bool(_TOO_LONG.search(f"{self.code} {self.detail}")))

    @property
    def no_credit(self) -> bool:
        return self.status == 402 or bool(_NO_CREDIT.search(f"{self.code} {self.detail}"))

    @property
    def asked_wait(self) -> float | None:
        for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
            with suppress(KeyError, ValueError):
                if math.isfinite(seconds := float(self.headers[name]) / per_second):
                    return max(seconds, 0.0)
        with suppress(KeyError, ValueError, OverflowError):
            return max(parsedate_to_datetime(self.headers["retry-after"]).timestamp() - time.time(), 0.0)
        return None

    def wait(self, retries: int) -> float | None:
        """The seconds until the next try, after so many; None if there is to be none."""
        passing = (self.status in (408, 409, 429) or self.status >= 500) and not (self.too_long or self.no_credit)
        wanted = {"true": True, "false": False}.get(self.headers.get("x-should-retry", ""), passing)
        seconds = _FIRST_WAIT * 2.0**retries if self.asked_wait is None else self.asked_wait
        return seconds if wanted and retries < RETRIES and seconds <= LONGEST_WAIT else None


def refused(endpoint: Endpoint, refusal: Refusal) -> Fault:
    kind, cause, remedy = _meaning(endpoint, refusal)
    detail = shortened(" ".join(refusal.detail.split()), _DETAIL_CHARS)
    said = tr("It said: {detail}", detail=detail) if detail and not detail.startswith("<") else ""
    return Fault(kind, " ".join(filter(None, (cause, remedy, said))))


def _meaning(endpoint: Endpoint, refusal: Refusal) -> tuple[str, str, str]:
    name, status = endpoint.name, refusal.status
    if 300 <= status < 400:
        target = refusal.headers.get("location", "?").partition("?")[0]
        cause = tr("{name} redirects to {url}, and redirects aren't followed.", name=name, url=target)
        return "redirect", cause, tr("If you trust that address, make it the endpoint.")
    if refusal.no_credit:
        return "quota", tr("The account at {name} has no credit left.", name=name), tr("Top it up and run again.")
    if status in (401, 403):
        cause = tr(
            "{name} refused access ({status}; {source}).", name=name, status=status, source=describe_key(endpoint)
        )
        return "key", cause, tr("Check the key.")
    if refusal.too_long:
        cause = tr("The prompt is too long for {model}.", model=endpoint.model)
        return "too-long", cause, tr("Shorten it, lower the reply limit, or pick a model with a larger context.")
    if status in (404, 405):
        cause = tr("{url} doesn't know this path or model ({status}).", url=endpoint.url, status=status)
        return "not-found", cause, tr("Check the model's name, and the URL: most end in /v1.")
    if status == 429:
        wait = refusal.asked_wait or 0
        remedy = (
            tr("It asks to wait {seconds:,.0f} s.", seconds=wait) if wait > LONGEST_WAIT else tr("Run again later.")
        )
        return "rate-limit", tr("The rate limit of {name} is reached (429).", name=name), remedy
    if status >= 500:
        return "server", tr("{name} has a server error ({status}).", name=name, status=status), tr("Run again later.")
    return "refused", tr("{name} refused the request ({status}).", name=name, status=status), ""


def timed_out(endpoint: Endpoint) -> Fault:
    text = tr(
        "{name} timed out: nothing came for {seconds:g} s. Run again, or raise the endpoint's timeout.",
        name=endpoint.name,
        seconds=endpoint.timeout,
    )
    return Fault("timeout", text)


def unreachable(endpoint: Endpoint, reason: str) -> Fault:
    text = tr(
        "Can't connect to {url} ({reason}). Check the URL, and that the server is running.",
        url=endpoint.url,
        reason=reason,
    )
    return Fault("unreachable", text)


def cut(endpoint: Endpoint) -> Fault:
    return Fault("cut", tr("The stream from {name} was cut before the reply ended. Run again.", name=endpoint.name))


def not_a_model(endpoint: Endpoint) -> Fault:
    text = tr("{url} answered, but not as a model does. Check the URL and the protocol.", url=endpoint.url)
    return Fault("protocol", text)


def no_room(endpoint: Endpoint) -> Fault:
    text = tr(
        "The reply limit of {count:,} tokens was used up before any text came, probably by reasoning. Raise it.",
        count=endpoint.max_tokens,
    )
    return Fault("reply-limit", text)


def at_limit(endpoint: Endpoint) -> Fault:
    text = tr(
        "The reply stopped at the limit of {count:,} tokens or at the end of the model's context, so it isn't judged. "
        "Raise the endpoint's reply limit, or pass --max-tokens.",
        count=endpoint.max_tokens,
    )
    return Fault("reply-limit", text)


def broken_off(endpoint: Endpoint, reason: str) -> Fault:
    text = tr(
        "{name} broke the reply off ({reason}), so it isn't judged. Run again, or reword the message.",
        name=endpoint.name,
        reason=reason[:60],
    )
    return Fault("incomplete", text)


def only_reasoning(endpoint: Endpoint) -> Fault:
    return Fault("incomplete", tr("{name} sent reasoning, but no reply. Run again.", name=endpoint.name))


def prompt_cut(endpoint: Endpoint, read: int, sent: int) -> Fault:
    text = tr(
        "{name} read only {read:,} tokens of a prompt of about {sent:,}: it cut the prompt to fit its context. "
        "Give the server a larger context; for Ollama, set OLLAMA_CONTEXT_LENGTH.",
        name=endpoint.name,
        read=read,
        sent=sent,
    )
    return Fault("prompt-cut", text)


def only_pings(endpoint: Endpoint) -> Fault:
    text = tr(
        "{name} timed out: it sent only pings for {times} times the timeout of {seconds:g} s. Run again.",
        name=endpoint.name,
        times=PINGING_TIMEOUTS,
        seconds=endpoint.timeout,
    )
    return Fault("timeout", text)
