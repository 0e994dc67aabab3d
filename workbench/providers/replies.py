"""What comes back from a model: a reply or a fault, and the events on the way."""

from dataclasses import dataclass

from workbench.i18n import tr

# After one of these, every other request to the endpoint would fail alike.
_FATAL = frozenset({"key", "unreachable", "not-found", "redirect", "quota", "protocol"})


@dataclass(frozen=True)
class Fault:
    """Why there is no reply to judge. It counts as an error, never as a pass or a failure."""

    kind: str
    message: str

    @property
    def fatal(self) -> bool:
        return self.kind in _FATAL


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str = ""


@dataclass(frozen=True)
class Reply:
    """Tokens are the server's own counts, if it gave any. With a `fault`, `text` is what had arrived."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float = 0.0
    truncated: bool = False
    fault: Fault | None = None
    reasoning: str = ""  # what the model thought first, which is never judged


@dataclass(frozen=True)
class Piece:
    """More of the text of the request with this index."""

    index: int
    text: str


@dataclass(frozen=True)
class Waiting:
    """The request will be sent again in `seconds`."""

    index: int
    seconds: float
    status: int

    def __str__(self) -> str:
        if self.status == 429:
            return tr("Rate limited; trying again in {seconds:.1f} s.", seconds=self.seconds)
        return tr("Server error {status}; trying again in {seconds:.1f} s.", status=self.status, seconds=self.seconds)


@dataclass(frozen=True)
class Finished:
    index: int
    reply: Reply


Event = Piece | Waiting | Finished


def cost_text(input_tokens: int | None, output_tokens: int | None, seconds: float) -> str:
    if input_tokens is None and output_tokens is None:
        return tr("{seconds:.1f} s", seconds=seconds)
    return tr(
        "{input:,} in, {output:,} out tokens · {seconds:.1f} s",
        input=input_tokens or 0,
        output=output_tokens or 0,
        seconds=seconds,
    )
