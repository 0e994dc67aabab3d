"""Keys and passwords that are written beside a prompt. A version holds a mark in the place of each."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from workbench.containers.registry import container_of, contents_of
from workbench.containers.strings import embedded_in
from workbench.errors import WorkbenchError
from workbench.files.decoding import TextFile, decode
from workbench.files.entry_names import is_container, split_entry
from workbench.files.key_shapes import key_places
from workbench.files.lines import line_start
from workbench.files.tree import Tree
from workbench.model.project import MANIFEST

# One word, so that it is valid wherever it stands, in any language.
_MARK = re.compile(r"NOT_KEPT_[0-9a-f]{8}")
_CONTEXT = 60  # characters before a key, by which it is found again


class _Key(NamedTuple):
    start: int
    end: int
    mark: str


def without_keys(
    tree: Tree, files: Mapping[str, bytes], named: Collection[str], skills: Collection[str]
) -> dict[str, bytes]:
    """`files` as a version holds them. `named` are the prompt files and strings; `skills` are the files of skills.

    What a model reads is kept as it is: a prompt's string, and a data file that a prompt takes whole.
    """
    strings = [entry for entry in named if split_entry(entry)[1]]
    holders = {split_entry(entry)[0] for entry in strings}
    kept = dict(files)
    for path in filter(is_container, files):
        is_read_whole = path in named and path not in holders and not container_of(path).is_code
        file = None if path == MANIFEST or is_read_whole else _decoded(files[path], path)
        if file and (keys := _keys_in(path, file.text)):
            # A skill's script is restored whole, so there a checksum must not pass for a key.
            sure = _places(path, file.text, also_random=False) if path in skills else None
            prompts = list(_prompt_ranges(tree, path, file.text, strings))
            text = file.text
            for start, end, mark in reversed(keys):
                is_key = sure is None or any(low < end and start < high for low, high in sure)
                if is_key and not any(low < end and start < high for low, high in prompts):
                    text = text[:start] + mark + text[end:]
            kept[path] = _encoded(file, text, files[path])
    return kept


def with_keys_of(disk: Tree, path: str, data: bytes) -> bytes:
    """A version's file with today's key for each mark, so that a key is never a change, and is never rolled back."""
    file = _decoded(data, path) if is_container(path) and b"NOT_KEPT_" in data.replace(b"\0", b"") else None
    if file is None:
        return data
    today = disk.text(path) or ""
    keys = {mark: today[start:end] for start, end, mark in _keys_in(path, today)}
    return _encoded(file, _MARK.sub(lambda mark: keys.get(mark[0], mark[0]), file.text), data)


def lacks_keys(path: str, data: bytes) -> bool:
    file = _decoded(data, path) if is_container(path) else None
    return file is not None and _MARK.search(file.text) is not None


def would_lose_key(path: str, now: bytes, restored: bytes) -> bool:
    """Whether a key of a script's would be gone, which no version could then bring back."""
    if not (is_container(path) and container_of(path).is_code):
        return False
    text, after = ((file.text if (file := _decoded(data, path)) else "") for data in (now, restored))
    keys = (text[start:end] for start, end in _places(path, text, also_random=False))
    return any(key not in after for key in keys if not _MARK.fullmatch(key))


def _decoded(data: bytes, path: str) -> TextFile | None:
    try:
        return decode(data, path)
    except WorkbenchError:
        return None


def _encoded(file: TextFile, text: str, data: bytes) -> bytes:
    try:
        return data if text == file.text else file.edited(text).to_bytes()
    except WorkbenchError:  # today's key has a character that the file's old encoding lacks
        return data


def _places(path: str, text: str, also_random: bool) -> list[tuple[int, int]]:
    return key_places(text, container_of(path).language == "YAML", also_random)


@lru_cache(maxsize=1024)
def _keys_in(path: str, text: str) -> list[_Key]:
    """A mark comes from the words before its key, and says nothing of the key itself."""
    places = _places(path, text, also_random=True)
    contexts, after_last = [], 0
    for start, end in places:
        words = text[max(after_last, line_start(text, start), start - _CONTEXT) : start]
        contexts.append("".join(re.findall(r"\w", words)))
        after_last = end
    # A number finds the same key only while there are as many with those words.
    totals, counts, keys = Counter(contexts), Counter[str](), []
    for (start, end), context in zip(places, contexts, strict=True):
        counts[context] += 1
        digest = hashlib.sha256(f"{context} {counts[context]}/{totals[context]}".encode()).hexdigest()
        keys.append(_Key(start, end, f"NOT_KEPT_{digest[:8]}"))
    return keys


def _prompt_ranges(tree: Tree, path: str, text: str, strings: Collection[str]) -> Iterator[tuple[int, int]]:
    definitions = contents_of(path, text).definitions
    own = (entry for entry in strings if split_entry(entry)[0] == path)
    for file, key in {split_entry(each) for entry in own for each in (entry, *embedded_in(tree, entry))}:
        if file == path and key in definitions:
            yield from definitions[key].ranges
