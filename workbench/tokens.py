"""Token counts. Counts of pieces needn't add up to the whole's, so count the whole."""

from collections.abc import Callable, Sequence
from functools import cache

from workbench import limits
from workbench.errors import UsageError, suggestion
from workbench.i18n import tr

DEFAULT_TOKENIZER = "o200k"
TOKENIZERS = {"o200k": "o200k_base", "cl100k": "cl100k_base", "qwen": "qwen3.5"}


def check_tokenizer(name: str) -> None:
    if name not in TOKENIZERS:
        raise UsageError(tr("There is no tokenizer named {name}.", name=name), suggestion(name, TOKENIZERS))


@cache
def _counter(tokenizer: str) -> Callable[[Sequence[str]], Sequence[int]]:
    with limits.paused():
        from toktok import batch_count

        batch_count(["load"], TOKENIZERS[tokenizer], threads=1)
    return lambda texts: batch_count(texts, TOKENIZERS[tokenizer], threads=1)


def count_each(texts: Sequence[str], tokenizer: str = DEFAULT_TOKENIZER) -> list[int]:
    """The first call loads a vocabulary, which takes half a second: keep it off the preview's path."""
    check_tokenizer(tokenizer)
    if not any(texts):
        return [0] * len(texts)
    try:
        return list(_counter(tokenizer)(texts))
    except UnicodeEncodeError:
        # JSON values can hold half a surrogate pair.
        return count_each([text.encode("utf-8", "replace").decode() for text in texts], tokenizer)


def count(text: str, tokenizer: str = DEFAULT_TOKENIZER) -> int:
    return count_each([text], tokenizer)[0]


def count_encoded(texts: list[bytes], tokenizer: str) -> list[int]:
    return count_each([text.decode() for text in texts], tokenizer)


def signed(number: int) -> str:
    """A gain or loss of tokens."""
    return f"{number:+,}".replace("-", "−") if number else "±0"
