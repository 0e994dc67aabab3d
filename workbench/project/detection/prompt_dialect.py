"""Deciding one prompt's dialect from its name, the code that uses it and its text, in that order."""

import posixpath
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from workbench import limits
from workbench.containers.segments import Segment, keep, text_of
from workbench.containers.strings import read_string
from workbench.errors import WorkbenchError
from workbench.files.entry_names import split_entry
from workbench.files.headers import data_format, header_fields
from workbench.files.lines import line_at
from workbench.files.tree import Tree
from workbench.hosts.code_scan import code_of, saved
from workbench.hosts.plain import has_jinja
from workbench.i18n import language, mark, tr
from workbench.model.project import TEMPLATE_ENDINGS, Evidence, Project
from workbench.project.detection import text_signs
from workbench.project.detection.kept_readings import from_record
from workbench.project.detection.reading import Reading
from workbench.shortening import shortened
from workbench.templating import dialects
from workbench.templating.dialects import Dialect

# A file's kinds that a program may fill. The others are read by a host, as they are.
_FILLED_KINDS = ("entry", "document", "fragment")


def reading_of(tree: Tree, project: Project, entry: str) -> Reading | None:
    """None if nothing speaks against the folder's dialect.

    It goes by the saved text, so that a half-typed tag doesn't change the syntax.
    """
    path, key = split_entry(entry)
    detection = project.detection
    if not (detection.of_files or (detection.of_strings and (key or path.lower().endswith(".prompty")))):
        return None
    if not key and path in project.files and project.files[path].kind not in _FILLED_KINDS:
        return None
    tree = saved(tree) if saved(tree).exists(path) else tree
    among_jinja = path.startswith(detection.jinja_folders)
    readings, asked = _readings_in(tree, language()), (entry, among_jinja)
    if asked not in readings:
        prompt = _Prompt(tree, entry)
        is_there = prompt.text or key
        reading = prompt.by_name() if is_there else None
        if is_there and not reading:
            kept = _kept_in(tree)
            reading = from_record(entry, kept[entry]) if entry in kept else prompt.by_use(among_jinja)
        readings[asked] = reading
    return readings[asked]


@lru_cache(maxsize=4)
def _readings_in(tree: Tree, language: str) -> dict[tuple[str, bool], Reading | None]:
    return {}


@lru_cache(maxsize=4)
def _kept_in(tree: Tree) -> Mapping[str, Any]:
    return tree.kept_dialects()


class _Prompt:
    def __init__(self, tree: Tree, entry: str) -> None:
        self.tree, self.entry = tree, entry
        self.path, self.key = split_entry(entry)
        self.ending = posixpath.splitext(self.path)[1].lower()
        self.text = ""
        self.segments: Sequence[Segment] = ()
        with suppress(WorkbenchError):
            self.segments = read_string(tree, entry).segments if self.key else ()
            self.text = text_of(self.segments) if self.key else tree.read(self.path).text

    def by_name(self) -> Reading | None:
        name, text, dialect = posixpath.basename(self.path), self.text, text_signs.BY_ENDING.get(self.ending)
        config = posixpath.join(posixpath.dirname(self.path), dialects.TOKENIZER_CONFIG)
        if self.key.startswith("chat_template") or (name == "chat_template.jinja" and self.tree.exists(config)):
            dialect = dialects.CHAT_TEMPLATES
        elif self.ending == ".prompty":
            dialect = _prompty_dialect(text, self.path)
        elif self.ending == ".prompt" and "/" in str(header_fields(text).get("model")) and "{%" not in text:
            # Dotprompt, whose header names a model as `provider/name`.
            dialect = dialects.HANDLEBARS.with_options({"strip_headers": True})
        folder = posixpath.dirname(self.path) if self.ending == ".prompty" else None
        return Reading(dialect, (Evidence(tr("Its name says so."), self.path, 1, name),), folder) if dialect else None

    def by_use(self, among_jinja: bool) -> Reading | None:
        text, code = self.text, self.tree.with_code()
        foreign = None if self.ending in text_signs.JINJA_ENDINGS else text_signs.foreign_sign(text, among_jinja)
        found, trimming = None, None
        with limits.paused():
            if self.key or code_of(code):
                # The parsers take a while to load, and a folder of prompts alone does without.
                from workbench.project.detection.code_signs import reading_from_code

                found, trimming = reading_from_code(code, self.entry, text)
        if foreign and not (found and not found.dialect.has_blocks):
            found = self._shown_by(foreign)
        found = found or self._by_text(among_jinja)
        if trimming and (found or self.ending not in TEMPLATE_ENDINGS):
            dialect, evidence, folder = found or Reading(dialects.JINJA if "{{" in text else dialects.NONE, ())
            return Reading(dialect.with_options({"strip_source": True}), (*evidence, trimming), folder)
        return found

    def _by_text(self, among_jinja: bool) -> Reading | None:
        text = self.text
        jinja = text_signs.jinja_sign(text)
        if self.key:
            # A print alone may be a sample of Vue or of a workflow file, which Jinja would swallow.
            jinja = jinja if jinja and (jinja.mark[0].startswith("{%") or self._may_use_jinja()) else None
            # Whoever writes an f-string has its slots already, so its other braces are likely meant as text.
            has_holes = not all(segment.is_literal for segment in self.segments)
            sign = jinja or (None if has_holes else text_signs.field_sign(text))
            return self._shown_by(sign) if sign else Reading(dialects.NONE, ())
        if jinja or self.ending in text_signs.JINJA_ENDINGS:
            return None
        code = code_of(self.tree.with_code())
        if not (sign := text_signs.field_sign(text)):
            # Templates elsewhere in a repository say nothing about this file.
            is_plain = code and not (among_jinja or self.ending in TEMPLATE_ENDINGS or has_jinja(text, dialects.JINJA))
            return Reading(dialects.NONE, ()) if is_plain else None
        if sign.dialect.variable_start_string == "{{":
            # Jinja reads `{{name}}` too, and stays the default unless there is code that might replace it.
            if not code or among_jinja or self.ending in TEMPLATE_ENDINGS:
                return None
        elif among_jinja and not text_signs.has_doubled_braces(text):
            return None  # a slip, which a check reports
        return self._shown_by(sign)

    def _may_use_jinja(self) -> bool:
        """Code that uses it names it. A data file may be read by a program that isn't in the folder."""
        if data_format(self.path):
            return True
        own = self.tree.text(self.path) or ""
        return "jinja" in own.lower() or any(b"jinja2" in data for data in code_of(self.tree.with_code()).values())

    def _shown_by(self, sign: text_signs.Sign) -> Reading:
        text, start = self.text, sign.mark.start()
        written = shortened(text[start : start + 200].partition("\n")[0], 60)
        path = self.path
        for segment in keep(self.segments, [(start, start + 1)]) if self.key else ():
            path, start = segment.file, segment.start
        line = line_at(self.tree.text(path) or "", start)
        return Reading(sign.dialect, (Evidence(tr(_GUESSED), path, line, written, is_guess=True),))


_GUESSED = mark("No code that fills it was found, so its own marks decide.")


def _prompty_dialect(text: str, path: str) -> Dialect:
    from workbench.templating.jinja.prompty_header import is_first_version, prompty_header, setting

    try:
        header = prompty_header(text, path)
    except WorkbenchError:
        header = {}  # rendering it says why
    if "mustache" in (setting(header, "template", "type"), setting(header, "template", "format", "kind")):
        return dialects.MUSTACHE.with_options({"strip_headers": True})
    return dialects.PROMPTY_1 if is_first_version(header) else dialects.PROMPTY_2
