"""What macros and fragments do with the inputs that are handed to them under other names."""

from collections.abc import Iterator, Mapping
from itertools import islice

from workbench.templating.outline import Outline, Path, Use, parameter_root

_MOST_USES = 500  # of one name, as macros that call each other multiply them
_DEEPEST = 20


class PassedUses:
    """`includes` holds the files that each template can include, extend or import."""

    def __init__(self, outlines: Mapping[str, Outline], includes: Mapping[str, tuple[str, ...]]) -> None:
        self._outlines, self._includes = outlines, includes
        self._known: dict[tuple[str, str], list[Use]] = {}
        self._macros: dict[str, list[str]] = {}
        for path, outline in outlines.items():
            for name in outline.macros:
                self._macros.setdefault(name, []).append(path)

    def of(self, path: str) -> Iterator[Use]:
        """As uses of the file's own inputs, at the tags that hand them on."""
        for site, handed, file, name in self._handed(path):
            if not handed[0].endswith(")"):
                yield from self._rebased(site, handed, file, name, 0)

    def _handed(self, path: str) -> Iterator[tuple[int, Path, str, str]]:
        """A tag, what it hands on, and the file and name under which that arrives."""
        outline, targets = self._outlines[path], self._includes.get(path, ())
        for argument in outline.arguments:
            homes = self._macros.get(argument.macro, [])
            if home := next((file for file in (path, *targets, *homes) if file in homes), None):
                parameters = dict[int | str, str](enumerate(self._outlines[home].macros[argument.macro]))
                name = parameters.get(argument.key, str(argument.key))
                yield argument.site, argument.path, home, parameter_root(argument.macro, name)
        for include in outline.includes:
            for name, handed in include.aliases:
                yield from ((include.site, handed, file, name) for file in targets if file in self._outlines)

    def _rebased(self, site: int, handed: Path, file: str, name: str, depth: int) -> Iterator[Use]:
        if (file, name) not in self._known and depth < _DEEPEST:
            self._known[file, name] = []  # which ends a recursion
            self._known[file, name] = list(islice(dict.fromkeys(self._uses(file, name, depth)), _MOST_USES))
        for use in self._known.get((file, name), ()):
            yield use._replace(site=site, path=handed + use.path[1:])

    def _uses(self, path: str, root: str, depth: int) -> Iterator[Use]:
        outline = self._outlines[path]
        yield from (use._replace(site=0) for use in (*outline.uses, *outline.parameter_uses) if use.path[0] == root)
        for _, handed, file, name in self._handed(path):
            if handed[0] == root:
                yield from self._rebased(0, handed, file, name, depth + 1)
        # A fragment's own fragments see the name too.
        for file in () if root.endswith(")") else self._includes.get(path, ()):
            if file in self._outlines and root not in outline.defines:
                yield from self._rebased(0, (root,), file, root, depth + 1)
