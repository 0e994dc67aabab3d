"""A request that was really sent, reduced to what a folder can account for."""

from dataclasses import dataclass
from itertools import dropwhile, pairwise
from typing import NamedTuple

from workbench.model.assembly import Tool
from workbench.shortening import shortened

BLOCK_GAP = "\n\n"


class Turn(NamedTuple):
    """One message. Its role is `system`, `user` or `assistant`; a developer's message counts as `system`."""

    role: str
    blocks: tuple[str, ...]

    @property
    def text(self) -> str:
        return (BLOCK_GAP if self.has_gaps else "").join(self.blocks)

    @property
    def has_gaps(self) -> bool:
        """Blocks that were cut out of one text keep their own whitespace. Others are read a blank line apart."""
        return len(self.blocks) > 1 and not any(a[-1:].isspace() or b[:1].isspace() for a, b in pairwise(self.blocks))


@dataclass(frozen=True)
class Capture:
    """It has no place for headers, addresses or keys, so reading drops them."""

    turns: tuple[Turn, ...]
    tools: tuple[Tool, ...] | None = None  # None if the record doesn't say which tools were sent
    shape: str = ""  # such as `OpenAI Chat`; empty for plain text
    model: str = ""

    @classmethod
    def of_text(cls, text: str) -> "Capture":
        return cls((Turn("system", (text,)),))

    @property
    def with_plain_line_ends(self) -> "Capture | None":
        """Plain text whose lines all end in CRLF may have been sent that way, but was more likely saved that way."""
        text = self.system.text
        is_crlf = not self.shape and 0 < text.count("\r\n") == text.count("\n")
        return Capture.of_text(text.replace("\r\n", "\n")) if is_crlf else None

    @property
    def system(self) -> Turn:
        """The system messages that open the request, as one."""
        count = next((index for index, turn in enumerate(self.turns) if turn.role != "system"), len(self.turns))
        return Turn("system", tuple(block for turn in self.turns[:count] for block in turn.blocks))

    @property
    def conversation(self) -> tuple[Turn, ...]:
        return tuple(turn for turn in self.turns if turn.role != "system")

    @property
    def later_system(self) -> tuple[Turn, ...]:
        """The system messages amid the conversation."""
        return tuple(
            turn for turn in dropwhile(lambda turn: turn.role == "system", self.turns) if turn.role == "system"
        )

    @property
    def last_said(self) -> str | None:
        """The user's last message."""
        return next((turn.text for turn in reversed(self.turns) if turn.role == "user"), None)

    @property
    def title(self) -> str:
        """Tells it from the others of its file: by its last words, as the first are usually the same."""
        last = self.turns[-1].text if self.turns else ""
        return " · ".join(filter(None, (self.model or self.shape, shortened(" ".join(last[:400].split()), 60))))
