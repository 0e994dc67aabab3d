"""Links, rule ids and sections that a prompt leans on and doesn't contain, and prompts that instruct nobody."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from workbench.checks.places import Hit
from workbench.files.lines import line_end
from workbench.files.prose import weight, without_code, without_fences
from workbench.i18n import tr

_LINK = re.compile(r"\[(?<!!\[)[^\[\]\n]{1,200}\]\((?P<target>[^\s():]{1,300})\)")
_WIKI_LINK = re.compile(r"\[\[(?<![\[A-Za-z0-9]\[\[)(?P<target>[^\W\d][\w ./-]{0,80})(?:[|#][^\[\]\n]{0,80})?\]\]")
_SEE = (
    r"(?:(?i:\b(?:see|refer to|according to|as (?:described|defined|listed) in))\s+"
    r"|(?:参见|详见|参考|参照|依据|按照|见)\s*)"
)
_CITED_FILE = re.compile(_SEE + r"[`《「]?(?P<target>[\w./-]{1,120}\.mdx?)$")
_DOCUMENT = re.compile(r"\.(?:mdx?|mdc|txt|rst|pdf|docx?)$", re.IGNORECASE)
_HEADING = re.compile(r"^[ \t]*#{1,6}[ \t]+(.+)$", re.MULTILINE)

_ID = r"(?<![A-Za-z0-9_./-])(?P<id>(?P<family>[A-Z]{1,6}-?)\d{1,3}(?:\.\d{1,2})?)(?![A-Za-z0-9_-])"
_LINE_START = r"^(?:[ \t>#|*_\[(（【+-]|\d+[.)、])*"
_RULE_WORD = r"(?:(?i:\b(?:rules?|polic(?:y|ies)|principle|guideline|clause))|规则|原则|铁律|条款|红线)"
_ANY_ID = re.compile(_ID)
_DEFINED_ID = re.compile(_LINE_START + rf"(?:{_RULE_WORD} ?)?" + _ID, re.MULTILINE)
_ID_CUE = re.compile(
    rf"(?:{_RULE_WORD}|(?i:\b(?:see|per|follow|obey|apply|violates?))|遵守|遵循|违反|参见|详见|按照?|见)[ *]*$"
)
_LIST_JOINS = (",", "、", "和", "and", "与")
_STANDARDS = frozenset({"PEP", "RFC", "ISO", "UTF", "SHA", "GPT", "ES", "MD", "HTTP", "HTML", "CSS", "GB", "MP", "SOC"})
_NUMBERED_RULE = re.compile(_RULE_WORD + r" ?[#第]? ?(?P<number>\d{1,2})(?![\d%]|\.\d| ?[个次种])")
_NUMBERED_LINE = re.compile(rf"^[ \t>#|*_-]*(?:{_RULE_WORD} ?#?|第 ?)?(\d{{1,2}})(?!\d)", re.MULTILINE)
_SECTION_END = re.compile(r"[\"”」》>`*]{1,2} ?(?:section|block|below|above|一?节|部分|章节)")
_CITED_SECTION = re.compile(
    _SEE + r"(?:the\s+|[上下]文的?)?[\"“「《<`*]{1,2}(?P<name>[^\"”」》<>`*\n]{2,60})" + _SECTION_END.pattern
)

_INSTRUCTION = re.compile(
    r"\b(?:you|your|yourself|must|should|shall|never|always|please|do not|don['’]t|the assistant|i am|i['’]m)\b"
    r"|(?:^|[.:;!,>] *)[ \t>#*\d.)-]{0,12}(?:act|add|analy[sz]e|answer|apply|ask|avoid|be|begin|call|check|choose"
    r"|cite|classify|compare|confirm|consider|continue|convert|create|decide|describe|determine|do|ensure|evaluate"
    r"|explain|extract|find|fix|focus|follow|format|generate|give|help|identify|ignore|include|keep|lead|list|look"
    r"|make|mention|output|prefer|produce|provide|quote|read|refuse|remember|reply|report|respond|return|review"
    r"|revise|rewrite|run|say|select|show|speak|start|state|stay|stop|suggest|summari[sz]e|tell|think|translate"
    r"|treat|use|verify|work|write)\b"
    r"|你|您|请(?!求)|必须|务必|不要|不得|禁止|应当|应该|切勿|回答|回复|扮演|我是"
    r"|(?:^|[。；：，])[ \t>#*\d.、-]{0,12}(?:使用|保持|输出|避免|先|用|只)",
    re.IGNORECASE | re.MULTILINE,
)
_ENGLISH_OR_CHINESE = re.compile(r"\b(?:the|and|of|with)\b|[的是与和]", re.IGNORECASE)
_LEAST_DOCUMENT = 200


def dangling_references(text: str, files: Collection[str] = (), can_read: bool = False) -> Iterator[Hit]:
    """`files` are in the prompt. An agent that `can_read` files may follow a link itself."""
    if "](#" in text:
        yield from _anchors(text)
    if not can_read and any(sign in text for sign in ("](", "[[", ".md")):
        yield from _documents(text, files)
    if re.search(r"[A-Z]-?\d", text):
        yield from _rule_ids(without_code(text))
    yield from _rule_numbers(without_code(text))
    for match in _CITED_SECTION.finditer(without_fences(text)) if _SECTION_END.search(text) else ():
        if text.casefold().count(match["name"].casefold()) == 1:
            yield _missing(
                match, "name", tr("The prompt refers to the section “{name}”, and has none.", name=match["name"])
            )


def _missing(match: re.Match[str], group: str | int, message: str) -> Hit:
    remedy = tr("The model sees only the prompt. Include what is meant, or state it here.")
    return Hit("dangling-reference", *match.span(group), message, remedy)


def _slug(title: str) -> str:
    return re.sub(r"[\W_]+", "", title).casefold()


def _anchors(text: str) -> Iterator[Hit]:
    titles = {_slug(title) for title in _HEADING.findall(text)}
    for link in _LINK.finditer(without_code(text)):
        name = unquote(link["target"][1:])
        declared = any(spelling in text for spelling in (f'"{name}"', f"{{#{name}}}", f"<{name}>"))
        if link["target"].startswith("#") and _slug(name) not in titles and not declared and not name.startswith("ref"):
            yield _missing(link, 0, tr("The prompt refers to the section “{name}”, and has none.", name=name))


def _documents(text: str, files: Collection[str]) -> Iterator[Hit]:
    present = {_slug(title) for title in _HEADING.findall(text)} | {_stem(path) for path in files}
    prose = without_code(text)
    cited = (
        match
        for ending in re.finditer(r"\.mdx?(?![A-Za-z0-9])", text)
        if (match := _cited_file(without_fences(text), ending.end()))
    )
    links = [link for link in _LINK.finditer(prose) if _DOCUMENT.search(link["target"].partition("#")[0])]
    for link in [*links, *_WIKI_LINK.finditer(prose), *cited]:
        name = unquote(link["target"].partition("#")[0])
        if _stem(name) not in present and _slug(name) not in present:
            present.add(_stem(name))
            yield _missing(link, "target", tr("The prompt leans on {name}, whose text it doesn't contain.", name=name))


def _cited_file(text: str, end: int) -> re.Match[str] | None:
    return _CITED_FILE.search(text, max(text.rfind("\n", 0, end), end - 160, 0), end)


def _stem(path: str) -> str:
    return _slug(posixpath.basename(path).partition(".")[0])


def _rule_ids(prose: str) -> Iterator[Hit]:
    defined = {match["id"]: match["family"] for match in _DEFINED_ID.finditer(prose)}
    families = Counter(defined.values())
    seen, last_end = set(defined), -9
    mentions = list(_ANY_ID.finditer(prose))
    seen |= {match["id"] for match in mentions if re.match(r"\** ?[:：=(（]", prose[match.end() : match.end() + 4])}
    for match in mentions:
        cited = _ID_CUE.search(prose, max(0, match.start() - 16), match.start())
        listed = match.start() - last_end < 6 and prose[last_end : match.start()].strip() in _LIST_JOINS
        if cited or listed or families[match["family"]] > 1:
            last_end = match.end()
            if match["id"] not in seen and match["family"].rstrip("-") not in _STANDARDS:
                seen.add(match["id"])
                yield _missing(match, "id", tr("The prompt cites {name}, and never states it.", name=match["id"]))


def _rule_numbers(prose: str) -> Iterator[Hit]:
    cited = list(_NUMBERED_RULE.finditer(prose))
    numbers = set(_NUMBERED_LINE.findall(prose) if cited else ())
    for match in cited:
        if match["number"] not in numbers:
            numbers.add(match["number"])
            yield _missing(match, 0, tr("The prompt cites {name}, and never states it.", name=match[0]))


def no_instruction(text: str) -> Iterator[Hit]:
    """Says nothing about a short text, or one in a language whose instructions it can't recognise."""
    prose = without_fences(text)
    if weight("".join(prose.split())) < _LEAST_DOCUMENT or _INSTRUCTION.search(prose):
        return
    if _ENGLISH_OR_CHINESE.search(prose) and not re.search(r"[\u3040-\u30ff]", prose):
        start = len(text) - len(text.lstrip())
        yield Hit(
            "no-instruction",
            start,
            line_end(text, start),
            tr("This reads as a document: nothing in it tells the model what to do."),
            tr("Say who the model is, and how it should use this material."),
        )
