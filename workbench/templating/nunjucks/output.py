"""Collecting what a template prints."""

from workbench.templating.traced_text import concat
from workbench.templating.tracer import Tracer, check_output


class Output:
    def __init__(self) -> None:
        self.chunks: list[str] = []
        self._size = 0

    def add(self, text: str) -> None:
        if text:
            self.chunks.append(text)
            self._size += len(text)
            check_output(self._size, "")

    def add_prose(self, tracer: Tracer, site: int) -> None:
        """The prose before the tag at `site`."""
        self.add(tracer.prose(site))

    def text(self) -> str:
        return concat(self.chunks)
