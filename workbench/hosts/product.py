"""What a repository says of itself: its name, and what its README dwells on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.files.tree import Tree
from workbench.hosts.name_words import COMMON_WORDS, words_of

_PACKAGE_FILES = ("pyproject.toml", "setup.py", "package.json", "go.mod", "Cargo.toml")
_DECLARED_NAME = re.compile(r"""^\s*"?name"?\s*[=:]\s*["']([^"'\n]+)|^module \S*?([\w-]+)$""", re.MULTILINE)
_README_CHARS = 100_000
_MOST_PATHS = 10_000


@dataclass(frozen=True)
class Product:
    name: frozenset[str] = frozenset()  # the telling words of its package's name
    readme: str = ""  # its words, each between spaces
    file_names: str = ""  # likewise, those of all its files

    @classmethod
    def of(cls, tree: Tree) -> "Product":
        top = [path for path in tree.paths() if "/" not in path]
        readme = next((tree.text(path) for path in top if path.lower() == "readme.md"), None) or ""
        declared = (_DECLARED_NAME.search(tree.text(path) or "") for path in top if path in _PACKAGE_FILES)
        names = [found[1] or found[2] for found in declared if found]
        words = {word for name in names for word in (*words_of(name), re.sub(r"[\W_]", "", name.lower()))}
        # Many a product is called OpenSomething, and its agent Something.
        words |= {word.removeprefix("open") for word in words if len(word) > 7}
        file_names = (word for path in tree.paths()[:_MOST_PATHS] for word in words_of(path.rpartition("/")[2]))
        spoken = words_of.__wrapped__(readme[:_README_CHARS])
        return cls(frozenset(words - COMMON_WORDS), _spaced(spoken), _spaced(file_names))

    def mentions(self, words: Sequence[str]) -> int:
        """How often the README has these words in a row."""
        return self.readme.count(_spaced(words)) if words else 0

    def namesakes(self, words: Sequence[str]) -> int:
        """How many files are named with them. A main feature has its code, its tests and its docs."""
        return self.file_names.count(_spaced(words)) if words else 0


def _spaced(words: Iterable[str]) -> str:
    return f" {'  '.join(words)} "
