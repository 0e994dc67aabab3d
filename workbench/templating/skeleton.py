"""A template's tags without its prose: all that outlining and compiling need, so both survive typing."""

from functools import cached_property, lru_cache
from types import CodeType

from jinja2 import TemplateSyntaxError

from workbench.files.entry_names import file_of
from workbench.templating.assumptions import open_to_assumptions
from workbench.templating.dialects import Dialect
from workbench.templating.direct_output import DirectOutput, direct_output
from workbench.templating.internals import compile_template
from workbench.templating.outline import Arm, Call, Outline
from workbench.templating.outline_builder import draw_outline
from workbench.templating.scan import Tag
from workbench.templating.syntax import Parsed, ParserNote, syntax_of


class Skeleton:
    """`failure` is the site and message of a syntax error. `unknown` are the filters and tests that Jinja lacks."""

    def __init__(self, path: str, tags: tuple[Tag, ...], dialect: Dialect) -> None:
        self.path, self.tags, self._syntax = path, tags, syntax_of(dialect)
        self.outline = Outline()
        self.direct = DirectOutput()
        self.notes: tuple[ParserNote, ...] = ()
        self.unknown: tuple[Call, ...] = ()
        self.failure: tuple[int, str] | None = None
        self._parsed: Parsed | None = None
        self._codes: dict[tuple[bool, bool], CodeType] = {}
        try:
            self._parsed = self._syntax.parse(tags)
            self.outline = draw_outline(self._parsed.template, self._parsed.chains)
            if not any(include.kind == "extends" for include in self.outline.includes):
                self.direct = direct_output(self._parsed.template)
        except TemplateSyntaxError as error:
            self.failure = error.lineno, error.message or ""
        except (RecursionError, ValueError) as error:
            self.failure = 1, str(error)
        else:
            self.notes = self._parsed.notes
            known = self._syntax.environment() if self.outline.calls else None
            self.unknown = tuple(
                call
                for call in self.outline.calls
                if known and call.name not in (known.filters if call.kind == "filter" else known.tests)
            )

    @cached_property
    def deciders(self) -> tuple[tuple[int, int, tuple[str, ...]], ...]:
        """Each arm's site and end, and the inputs of all the conditions that decide whether it runs."""
        arms = self.outline.arms

        def names(arm: Arm) -> tuple[str, ...]:
            sites = (site for guard in (*arm.guards, arm.site) for site in arms[guard].chain if site <= guard)
            return tuple(dict.fromkeys(name for site in sites for name in arms[site].names))

        return tuple((arm.site, arm.end, names(arm)) for arm in arms.values())

    def code(self, stand_ins: bool, assuming: bool = False) -> CodeType:
        """Raises `TemplateSyntaxError`, whose `lineno` is a site."""
        stand_ins = stand_ins and bool(self.unknown)
        if (stand_ins, assuming) not in self._codes:
            # Compiling rewrites the syntax tree, so each one is used once.
            parsed, self._parsed = self._parsed or self._syntax.parse(self.tags), None
            environment = self._syntax.environment()
            if stand_ins:
                environment.add_stand_ins(self.unknown)
            if assuming:
                open_to_assumptions(parsed.template, file_of(self.path))
            try:
                code = compile_template(parsed.template, environment, self.path)
            except (SyntaxError, RecursionError) as error:
                raise TemplateSyntaxError(getattr(error, "msg", str(error)), 1) from None
            self._codes[stand_ins, assuming] = code
        return self._codes[stand_ins, assuming]


@lru_cache(maxsize=4096)
def _recent(path: str, dialect: Dialect) -> list[Skeleton]:
    return []


def skeleton_of(path: str, tags: tuple[Tag, ...], dialect: Dialect) -> Skeleton:
    """A few are kept for each file: the saved one, the edited one and those of compared versions."""
    recent = _recent(path, dialect)
    skeleton = next((known for known in recent if known.tags == tags), None) or Skeleton(path, tags, dialect)
    recent[:] = [skeleton, *(known for known in recent if known is not skeleton)][:4]
    return skeleton
