"""Replies kept per user, by request and model, so that an unchanged request isn't paid for twice."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from workbench.errors import FileError
from workbench.files.home import workspace_home
from workbench.files.records import load_record, save_record
from workbench.providers.completeness import with_reasoning_apart
from workbench.providers.endpoints import Endpoint
from workbench.providers.replies import Reply, ToolCall
from workbench.providers.requests import Body

FORMAT = 2


def request_key(endpoint: Endpoint, body: Body) -> str:
    """The body names the model. The URL counts too, since two servers can give one name to different models."""
    return hashlib.sha256(json.dumps([endpoint.protocol, endpoint.url, body]).encode()).hexdigest()


@dataclass(frozen=True)
class ReplyStore:
    """One file for each run of each request. Only whole replies are kept; verdicts are worked out again."""

    folder: Path

    @classmethod
    def of(cls, workspace: Path) -> "ReplyStore":
        return cls(workspace_home(workspace) / "replies")

    def load(self, key: str, run: int) -> Reply | None:
        """A file that can't be read is a reply that isn't stored."""
        try:
            record = load_record(self._path(key, run), FORMAT)
            if record is None or not isinstance(record["text"], str):
                return None
            calls = tuple(ToolCall(str(call["name"]), str(call["arguments"])) for call in record["calls"])
            used, made = (
                None if record[name] is None else int(record[name]) for name in ("input_tokens", "output_tokens")
            )
            reply = Reply(record["text"], calls, used, made, float(record["seconds"]), bool(record["truncated"]))
            if "reasoning" in record:
                return replace(reply, reasoning=str(record["reasoning"]))
            # Format 1 kept reasoning in the text, and a refusal as an empty reply.
            return with_reasoning_apart(reply) if reply.text.strip() or calls else None
        except (FileError, LookupError, TypeError, ValueError):
            return None

    def save(self, key: str, run: int, reply: Reply) -> None:
        """Raises `FileError`, also to spare a file of a newer format."""
        if reply.fault:
            return
        try:
            load_record(self._path(key, run), FORMAT)
        except FileError as error:
            if error.rule == "newer-format":
                raise
        save_record(self._path(key, run), FORMAT, {name: v for name, v in asdict(reply).items() if name != "fault"})

    def _path(self, key: str, run: int) -> Path:
        return self.folder / f"{key}-{run + 1}.json"
