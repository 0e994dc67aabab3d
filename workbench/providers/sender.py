"""Sending requests, with retries. These jobs run in a worker of their own, so killing it stops them at once."""

import asyncio
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.providers import faults
from workbench.providers.clients import open_client, refusal_of
from workbench.providers.completeness import fault_of_ending, fault_of_reply
from workbench.providers.endpoints import Endpoint
from workbench.providers.keys import ApiKeyError, key_for, redacted, sendable
from workbench.providers.protocols import READINGS, NotAModelError, Reading
from workbench.providers.replies import Event, Fault, Finished, Piece, Reply, ToolCall, Waiting
from workbench.providers.requests import Body

_BEAT_SECONDS = 0.5
_LIST_SECONDS = 15


def send_all(endpoint: Endpoint, bodies: Sequence[Body], pieces: bool = False) -> Iterator[Event | None]:
    """One `Finished` for each body. None is a heartbeat, by which the worker notices that its parent has gone.

    Nothing is sent until the second item is asked for.
    """
    try:
        key = key_for(endpoint)
    except ApiKeyError as error:
        yield from (Finished(index, Reply(fault=Fault("key", str(error)))) for index in range(len(bodies)))
        return
    events: queue.SimpleQueue[Event] = queue.SimpleQueue()
    batch = _Batch(endpoint, key, _client(endpoint, key), events.put, pieces)
    yield None
    # In a thread, the clock of each request runs true however slowly its events are taken.
    thread = threading.Thread(target=lambda: asyncio.run(batch.send(bodies)), daemon=True)
    thread.start()
    left = len(bodies)
    while left:
        event = None
        with suppress(queue.Empty):
            event = events.get(timeout=_BEAT_SECONDS)
        if event is None and not thread.is_alive() and events.empty():
            raise RuntimeError("The sending thread ended early.")
        left -= isinstance(event, Finished)
        yield event


def list_models(endpoint: Endpoint, key: str = "") -> list[str]:
    """The models that the endpoint offers. It costs nothing, so it also serves to test the connection."""
    key = sendable(key.strip()) or key_for(endpoint)
    client = _client(endpoint, key)
    endpoint = replace(endpoint, timeout=min(endpoint.timeout, _LIST_SECONDS))

    async def ask() -> list[str]:
        async with client, asyncio.timeout(endpoint.timeout):
            return sorted([redacted(str(model.id), key) async for model in client.models.list()])

    try:
        return asyncio.run(ask())
    except Exception as error:
        fault = _fault(endpoint, key, error, opened=False)
        raise WorkbenchError(fault.message, rule=fault.kind) from None


def _client(endpoint: Endpoint, key: str) -> Any:
    try:
        return open_client(endpoint, key)
    except Exception as error:  # such as a proxy variable that the client can't use
        fault = faults.unreachable(endpoint, redacted(str(error), key))
        raise WorkbenchError(fault.message, rule=fault.kind) from None


class _Batch:
    def __init__(self, endpoint: Endpoint, key: str, client: Any, emit: Callable[[Event], None], pieces: bool) -> None:
        self._endpoint, self._key, self._client, self._emit, self._pieces = endpoint, key, client, emit, pieces
        self._fatal: Fault | None = None
        self._not_before = 0.0

    async def send(self, bodies: Sequence[Body]) -> None:
        pending = iter(enumerate(bodies))

        async def work() -> None:
            for index, body in pending:
                reply = Reply(fault=self._fatal) if self._fatal else await self._reply(index, body)
                if reply.fault and reply.fault.fatal:
                    self._fatal = reply.fault
                self._emit(Finished(index, self._without_key(reply)))

        async with self._client:
            await asyncio.gather(*(work() for _ in range(self._endpoint.at_once)))

    async def _reply(self, index: int, body: Body) -> Reply:
        endpoint, retries = self._endpoint, 0
        while True:
            # A wait that the provider asks for holds back every request, not only the one that was refused.
            while (pause := self._not_before - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            reading, began = READINGS[endpoint.api](), time.monotonic()
            fault = None
            try:
                await self._read(index, reading, body)
            except Exception as error:
                refusal = refusal_of(error, self._key)
                wait = refusal.wait(retries) if refusal and not any(reading.texts) else None
                if refusal and wait is not None:
                    self._emit(Waiting(index, wait, refusal.status))
                    self._not_before = max(self._not_before, time.monotonic() + wait)
                    retries += 1
                    continue
                fault = _fault(endpoint, self._key, error, reading.response is not None)
                if refusal and (refusal.asked_wait or 0) > faults.LONGEST_WAIT:
                    self._fatal = fault
            reply = reading.reply(time.monotonic() - began)
            ending = redacted(reading.ending, self._key)
            fault = fault or fault_of_ending(endpoint, ending) or fault_of_reply(endpoint, body, reply)
            return replace(reply, fault=fault)

    async def _read(self, index: int, reading: Reading, body: Body) -> None:
        size, timeout, now = 0, self._endpoint.timeout, asyncio.get_running_loop().time
        async with asyncio.timeout(timeout * faults.PINGING_TIMEOUTS) as stall, asyncio.timeout(timeout) as silence:
            listening = asyncio.create_task(_hear_pings(reading, silence, timeout))
            try:
                async for text in reading.pieces(self._client, body):
                    silence.reschedule(now() + timeout)
                    stall.reschedule(now() + timeout * faults.PINGING_TIMEOUTS)
                    size += len(text) + 1
                    if size > limits.FILE_BYTES:
                        raise NotAModelError
                    if text and self._pieces:
                        self._emit(Piece(index, redacted(text, self._key)))
            except asyncio.CancelledError:
                if stall.expired():
                    raise _OnlyPingsError from None
                raise
            finally:
                listening.cancel()

    def _without_key(self, reply: Reply) -> Reply:
        calls = tuple(ToolCall(call.name, redacted(call.arguments, self._key)) for call in reply.calls)
        # A stream may split a character into the halves of a surrogate pair.
        text, reasoning = (
            redacted(part.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), self._key)
            for part in (reply.text, reply.reasoning)
        )
        return replace(reply, text=text, reasoning=reasoning, calls=calls)


class _OnlyPingsError(Exception):
    """The server keeps the connection alive, and never gets on with the reply."""


async def _hear_pings(reading: Reading, silence: asyncio.Timeout, timeout: float) -> None:
    """The clients hide pings and comments, so it is the count of bytes that shows a server to be alive."""
    heard = 0
    while not silence.expired():
        if reading.response is not None and reading.response.num_bytes_downloaded > heard:
            heard = reading.response.num_bytes_downloaded
            silence.reschedule(asyncio.get_running_loop().time() + timeout)
        await asyncio.sleep(timeout / 20)


def _fault(endpoint: Endpoint, key: str, error: BaseException, opened: bool) -> Fault:
    if refusal := refusal_of(error, key):
        return faults.refused(endpoint, refusal)
    if isinstance(error, _OnlyPingsError):
        return faults.only_pings(endpoint)
    if isinstance(error, TimeoutError):
        return faults.timed_out(endpoint)
    if isinstance(error, NotAModelError):
        return faults.not_a_model(endpoint)
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    kinds = {type(link).__name__ for link in chain}
    if opened or kinds & {"ReadError", "RemoteProtocolError", "WriteError"}:
        return faults.cut(endpoint)
    if "APIConnectionError" not in kinds:
        return faults.not_a_model(endpoint)
    reason = next((str(link) for link in chain[1:] if str(link)), type(chain[-1]).__name__)
    return faults.unreachable(endpoint, redacted(reason, key))
