"""What a file's place, name and text say about whom it is for."""

import posixpath
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from workbench.hosts.file_kinds import PROMPT_FOLDER
from workbench.model.project import TEMPLATE_ENDINGS

Place = Literal["", "fixtures", "tests", "docs", "examples"]

_PLACES: dict[Place, re.Pattern[str]] = {
    "fixtures": re.compile(r"_*(tests|testdata|fixtures?|mocks)_*|_+(test|testing|snapshots)_*", re.I),
    "tests": re.compile(r"test|testing|e2e|tests?[_-]\w+|\w+_tests?", re.I),  # or else prompts about testing
    "docs": re.compile(
        r"docs?|(design|dev|internal)[_-]docs|documentation|website|wiki|blog|文档|ISSUE_TEMPLATE|PULL_REQUEST_TEMPLATE",
        re.I,
    ),
    "examples": re.compile(r"examples?|samples?|demos?|cookbooks?|tutorials?|benchmarks?([_-]\w+)?|示例", re.I),
}
_TEST_NAME = re.compile(r"(^|/)(test_[^/]*|conftest\.py)$|[._](test|spec)\.\w+$")
_FRAGMENT_PLACE = re.compile(
    r"(^|/)(_?(partials?|parts|fragments?|snippets?|includes?|sections|macros?|片段)/|_[^/]*$|macros?\.[^/]*$)"
)
_MODEL_PLACE = re.compile(r"(?<![a-z])(agents?|llms?|ai|skills?|system[_-]?message)(?![a-z])|智能体", re.I)
_GUIDE_NAMES = re.compile(r"(AGENTS?|CLAUDE|GEMINI|QWEN|CODEBUDDY)(\.\w+)?\.md|copilot-instructions\.md|\.\w+rules")
# What a template makes, as in `nginx.conf.j2`. Data formats may hold prompts, so they aren't among these.
_MADE_ENDINGS = re.compile(
    r"\.(html?|s?css|[cm]?[jt]sx?|vue|svg|pyi?|go|rs|java|kt|rb|php|cs|swift|[ch](pp)?|(ba|z)?sh|ps1|bat|sql|tf|proto"
    r"|conf|cfg|ini|env|service|properties|plist|spec|rst|tex)\.\w+$"
    r"|(^|/)(\.env|\.git\w+|dockerfile|makefile|caddyfile|readme|licen[cs]e)\.[^/]*$",
    re.IGNORECASE,
)
_DATA_ENDINGS = re.compile(r"\.(ya?ml|toml|json|xml)\.\w+$")
_MACHINE_TEXT = re.compile(
    r"\A\s*(#!/|<!doctype html|<html)|<(div|form|script|table|link) (class|id|src|method|rel|style)="
    r"|\{\{-? *define \"|\{\{[^}\n]*(?<!\w)(?-i:\.(Values|Release|Chart))\.",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"you(?<!\wyou)(?:(?: are|['’]re| will act as) \**(?:an?\b|the\b|\{\{)| will be given| are tasked"
    r"|r (?:task|job|role|goal) is\b)|\n[^\w\n]*+act as\b|你(?:是一|的任务|将扮演|需要)"
)
_SENTENCE = re.compile(r"(?:\b[a-z]+,? ){7}|[一-鿿]{8}")
_PAGE_FOLDER = re.compile(r"templates?/|views/|layouts/|mail|notif", re.IGNORECASE)
_CATALOGUE = re.compile(
    r"(^|/)(_?locales?|i18n|l10n|langs?|languages|translations?)/|(^|/)(en|zh|ja|ko|de|fr|es|pt|ru)([_-]\w{2,4})?\.\w+$",
    re.IGNORECASE,
)
_OPENING = 1500  # characters


class Voice(NamedTuple):
    """How a text opens."""

    to_model: bool  # as prompts do: "You are a…"
    to_machine: bool  # as a web page, a script or a Helm chart does
    in_sentences: bool


def voice_of(text: str) -> Voice:
    opening = text[:_OPENING]
    return Voice(addresses_model(opening), *(signs.search(opening) is not None for signs in (_MACHINE_TEXT, _SENTENCE)))


def addresses_model(text: str) -> bool:
    return _ADDRESS.search(f"\n{text.lower()}") is not None


def place_of(path: str) -> Place:
    return _place_of_folder(posixpath.dirname(path))


@lru_cache(maxsize=4096)
def _place_of_folder(folder: str) -> Place:
    """In `prompts/docs/` and `skills/testing/`, the name is a subject. Only fixtures are fixtures anywhere."""
    is_subject = False
    for name in folder.split("/"):
        place: Place = next((place for place, names in _PLACES.items() if names.fullmatch(name)), "")
        if place and (not is_subject or place == "fixtures"):
            return place
        is_subject = is_subject or name in ("skills", "rules", "commands", "agents") or bool(PROMPT_FOLDER.search(name))
    return ""


def is_test(path: str) -> bool:
    """Of a file of code."""
    return place_of(path) in ("fixtures", "tests") or _TEST_NAME.search(path) is not None


def is_catalogue(path: str) -> bool:
    """It lies where the translations of an interface do."""
    found = _CATALOGUE.search(path)
    return found is not None and not PROMPT_FOLDER.search(path[: found.start()])


def in_fragment_place(path: str) -> bool:
    return _FRAGMENT_PLACE.search(path) is not None


def speaks_of_models(path: str) -> bool:
    return bool(PROMPT_FOLDER.search(path) or _MODEL_PLACE.search(path))


def is_loadable_prose(path: str) -> bool:
    """Code that names such a file most likely sends it. Names in capitals are those of notes and licences."""
    return "/" in path and path.endswith(".md") and not posixpath.basename(path).removesuffix(".md").isupper()


def is_prose_template(path: str, voice: Voice) -> bool:
    """Sentences for people, such as mail, are kept where web frameworks look for them. Others are for a model."""
    return voice.in_sentences and path.endswith((".j2", ".jinja", ".jinja2", ".njk")) and not _PAGE_FOLDER.search(path)


def is_guide(path: str) -> bool:
    """In a repository, these instruct the agents that work on its code."""
    folder, name = posixpath.split(path)
    if any(part.startswith(".") and not PROMPT_FOLDER.search(part) for part in folder.split("/")):
        return True
    return bool(_GUIDE_NAMES.fullmatch(name)) and not (PROMPT_FOLDER.search(folder) or "template" in folder)


def makes_no_prose(path: str, voice: Voice, repository: bool) -> bool:
    """A template of a web page, of code or of settings."""
    if "{{" in path or "{%" in path:
        return True  # part of a project's skeleton
    if voice.to_model or PROMPT_FOLDER.search(path):
        return False
    if path.lower().endswith(TEMPLATE_ENDINGS) and (
        _MADE_ENDINGS.search(path) or (repository and _DATA_ENDINGS.search(path))
    ):
        return True
    # Markdown often holds a little HTML.
    return voice.to_machine and not re.search(r"\.mdc?(\.|$)", path)
