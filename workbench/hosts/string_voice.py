"""What the words of a string say about whom it is for."""

import re
import string
from typing import NamedTuple

from workbench.hosts.file_places import addresses_model
from workbench.hosts.name_words import word_set

_OPENING = 2000  # characters
_ROLE = re.compile(
    r"(?>\s*+(?:<[\w -]++>|#[^\n]{0,60}+\n|-++\w++-++|\ufffc[^\n]{0,20}+\n)){0,3}\W*+"
    r"(?:[Yy]ou(?: are|'re|’re) (?!(?:not|no|about|already|all|currently|using|running|logged|signed|trying|on|offline"
    r"|out|only|being|missing|sure|welcome)\b)\**(?P<name>[A-Z]\w*)?|(?:You will |Please )?[Aa]ct as |As an? \w+"
    r"|你是(?!否|不是|要|想) ?(?P<chinese_name>[A-Za-z]+)?|你(?:现在|将)(?:是|扮演|作为)|你?作为一|请?你?扮演)"
)
# Under a heading about the model, "You review code" says as much as "You are a reviewer".
_DUTY = re.compile(r"\W*+(?i:identity|role|persona)\b[^\n]{0,30}+\s++You [a-z]")


def _phrases(text: str) -> tuple[str, ...]:
    """English ones match whole words. Looking for each in turn is many times quicker than one pattern."""
    return tuple(f" {phrase} " if phrase.isascii() else phrase for phrase in text.split(", "))


# Each kind of order counts once.
_ORDERS = [
    _phrases(
        "you must, you should, you will, you may, you need to, you have access, 你必须, 你应该, 你需要, 你可以, 你将"
    ),
    _phrases("do not, don t, never, always, avoid, make sure, 不要, 禁止, 不得, 务必, 始终, 确保"),
    _phrases("the user, 用户的, 用户提, 用户输入, 用户问"),
    _phrases(
        "respond with, respond in, respond only, reply with, answer the, output the, output only, return only"
        ", provide only, write a, generate a, summarize the, extract the, analyze the, rewrite the, classify the"
        ", translate the, 请你, 请回答, 请输出, 请生成, 请总结, 请根据, 请分析, 只输出, 只返回, 直接输出"
    ),
    _phrases("given the, given a, the following, based on the, below is, here is, here are, 以下, 如下, 下面"),
    _phrases(
        "your task, your job, your role, your goal, your answer, your response, your responses, your output"
        ", your reply, 你的任务, 你的职责, 你的目标, 你的回答, 你的回复"
    ),
    _phrases("step by step, json format, json object, valid json, concise, tool call, guidelines, 格式, 简洁, 逐步"),
]
_SMALL_WORDS = word_set("the a an to of and you your is are in for with that this it be not as on or")
_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation.replace("_", "") + "’\ufffc", " "))
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]{2}")
_FOR_MACHINES = re.compile(
    r"\s*+(?:(?:--[^\n]*+\s*+)*+(?:SELECT\s[\s\S]*?\bFROM|INSERT (?:OR \w+ )?INTO|UPDATE \S+\s+SET|DELETE FROM"
    r"|(?:CREATE|ALTER|DROP) (?:\w+ ){0,3}(?:TABLE|INDEX|VIEW|TRIGGER|FUNCTION)|WITH (?:RECURSIVE )?\w+ AS|MATCH \()"
    r"|select [\w*.(), ]+\sfrom \w+\s+(?:where \w+ ?[=<>]|(?:order|group) by|join)"
    r"|<(?:!DOCTYPE|\?xml|html|head|body|div|span|svg|style|script|table|p|h[1-6]|ul|a)[ >]"
    r"|(?:import [\w.{*]+|from [\w.]+ import |def \w+\(|(?:async )?function ?\w*\(|const \w+ =|\(\) =>|#!/)"
    r"|[Uu]sage: |(?:query|mutation) \w* ?[({])"
)
_ASKS_PEOPLE = re.compile(
    r"\W*+(?:(?:please )?(?:enter|type|paste|press|click) |(?:do|would) you (?:want|like)|请?输入|是否)"
)
_LONGEST_QUESTION = 160
_MARKUP = re.compile(r"<(?:div|form|script|table|link|span|a) (?:class|id|src|method|rel|style|href)=")
_TERMINAL_SIGNS = ("\x1b[", "[/bold", "[/red", "[/green", "[/yellow", "[/cyan", "[/dim", "[y/n]", "(y/n)")


class StringVoice(NamedTuple):
    gives_role: bool  # it opens with "You are…"
    addresses: bool  # such words stand anywhere near its start
    orders: int  # how many kinds of order it gives
    is_prose: bool
    is_foreign: bool  # SQL, HTML, code or text for a terminal
    name: str = ""  # what it calls the model, in small letters


def voice_of_string(text: str) -> StringVoice:
    opening = text[:_OPENING]
    lowered = opening.lower()
    words = lowered.translate(_PUNCTUATION).split()
    spaced = f" {' '.join(words)} "
    role = _ROLE.match(opening[:400])
    gives_role = role is not None or _DUTY.match(opening) is not None
    addresses = gives_role or addresses_model(opening)
    is_prose = sum(word in _SMALL_WORDS for word in words) >= max(1, len(words) // 40)
    asks_people = len(text) < _LONGEST_QUESTION and _ASKS_PEOPLE.match(lowered)
    is_foreign = asks_people or _FOR_MACHINES.match(opening) or any(sign in lowered for sign in _TERMINAL_SIGNS)
    return StringVoice(
        gives_role=gives_role,
        addresses=addresses,
        orders=sum(any(map(spaced.__contains__, phrases)) for phrases in _ORDERS),
        is_prose=is_prose or (not opening.isascii() and len(_OTHER_SCRIPT.findall(opening)) >= 3),
        is_foreign=role is None and bool(is_foreign or (not addresses and _MARKUP.search(opening))),
        name=(role["name"] or role["chinese_name"] or "").lower() if role else "",
    )
