"""What a `-` strips in WorkBuddy, where early tags and includes are gone before Nunjucks sees the text."""

from functools import lru_cache

from jinja2 import Template, TemplateNotFound

from workbench.templating.dialects import Dialect
from workbench.templating.nunjucks.lexer import strips_after, strips_before, word_of
from workbench.templating.nunjucks.output import Output
from workbench.templating.nunjucks.runtime import NunjucksEnvironment
from workbench.templating.nunjucks.utf16 import SPACE
from workbench.templating.skeleton import Skeleton
from workbench.templating.source import Source
from workbench.templating.traced_text import verbatim
from workbench.templating.tracer import Tracer


@lru_cache(maxsize=256)
def _stretch_ends(skeleton: Skeleton) -> dict[tuple[int, bool], bool]:
    """For each side of a tag that ends a stretch of prose, by site and `leaving`, whether a `-` strips there."""
    early, ends = {note.site for note in skeleton.notes if note.kind == "early"}, {}
    for site, tag in enumerate(skeleton.tags, 1):
        is_plain_include = word_of(tag) == "include" and len(tag) == 4
        for leaving, strips in ((False, strips_before(tag)), (True, strips_after(tag))):
            if site not in early and (strips or not is_plain_include):
                ends[site, leaving] = strips
    return ends


class _PluginOutput(Output):
    """Prose that only early tags and includes divide is one stretch, which a `-` at either end strips."""

    def __init__(self) -> None:
        super().__init__()
        self._stretch = 0  # the index of its first chunk
        self._eats = False  # it follows a `-`, and has had only whitespace so far

    def add_prose(self, tracer: Tracer, site: int) -> None:
        source = tracer.source
        self._meet_tag(source, site - 1, leaving=True)
        if site in source.plain_prose:
            self._add_text(tracer.prose(site))
        else:
            for kind, start, end in source.before(site):
                if kind == "text":
                    self._add_text(verbatim(source.file, source.path, start, end, True, "", tracer.node))
                else:
                    self._end_stretch(strips=source.text[start + 2] == "-")
                    self._eats = kind == "comment" and source.text[end - 3] == "-"
        self._meet_tag(source, site, leaving=False)

    def _meet_tag(self, source: Source, site: int, leaving: bool) -> None:
        strips = _stretch_ends(source.skeleton).get((site, leaving))
        if strips is not None:
            self._end_stretch(strips and not leaving)
            self._eats = strips and leaving

    def _add_text(self, text: str) -> None:
        if self._eats:
            text = text.lstrip(SPACE)
            self._eats = not text
        self.add(text)

    def _end_stretch(self, strips: bool) -> None:
        while strips and len(self.chunks) > self._stretch:
            if kept := self.chunks.pop().rstrip(SPACE):
                self.chunks.append(kept)
                break
        self._stretch = len(self.chunks)


class PluginEnvironment(NunjucksEnvironment):
    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect)
        # WorkBuddy always passes it, and its templates search it with `in`, which fails on an unset name.
        self.globals["ResponseLanguage"] = ""

    def output(self) -> Output:
        return _PluginOutput()

    def load_relative(self, name: str, including: str) -> Template:
        """A name starts with its plugin's."""
        raise TemplateNotFound(name)
