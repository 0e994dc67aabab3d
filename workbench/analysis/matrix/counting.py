"""The job of the process that only counts tokens. It imports nothing else, so that it starts at once."""

from workbench.tokens import count_each


def count_encoded(texts: list[bytes], tokenizer: str) -> list[int]:
    return count_each([text.decode() for text in texts], tokenizer)
