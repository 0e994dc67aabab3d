"""JSON as a container."""

import json
import re
from collections.abc import Iterator

from workbench.containers.container import Contents, Edit, Fault
from workbench.containers.data_values import DataContainer, add_value, with_roles
from workbench.containers.expressions import Literal
from workbench.containers.segments import Segment, unescape
from workbench.files.yaml.spelling import quoted

_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}\[\],]')
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")


class Json(DataContainer):
    language = "JSON"

    def read(self, text: str) -> Contents:
        try:
            json.loads(text, parse_int=str)
        except json.JSONDecodeError as error:
            return Contents(fault=Fault(error.pos, error.msg.removesuffix(" at")))
        contents = Contents()
        keys: list[str | int] = []
        for token in _TOKEN.finditer(text):
            if token[2]:
                keys[-1] = json.loads(token[1])
            elif token[1]:
                start, end = token.span()
                add_value(contents, keys, Literal(start + 1, end - 1, start, end, '"'), start, end)
            elif token[0] in "{[":
                keys.append("" if token[0] == "{" else 0)
            elif token[0] in "}]":
                keys.pop()
            elif isinstance(keys[-1], int):
                keys[-1] += 1
        return with_roles(contents, text)

    def decode(self, path: str, text: str, literal: Literal) -> list[Segment]:
        return unescape(path, text, literal.start, literal.end, _ESCAPE, lambda escape: json.loads(f'"{escape}"'))

    def spellings(self, text: str, literal: Literal, edit: Edit, wanted: str) -> Iterator[Edit]:
        yield edit._replace(text=quoted(edit.text)[1:-1])
