"""The line that an offset lies in."""


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1
