"""What the words of a string say about whom it is for."""

import re
from typing import NamedTuple

from workbench.hosts.file_places import voice_of

_OPENING = 2500  # characters
_ROLE = re.compile(
    r"\A(?:\W*(?:<[\w -]+>|#[^\n]{0,60}\n|-+\w+-+))*\W*"
    r"(?:You(?: are|'re|’re) (?:an? |the |now |acting |part of |[A-Z{$*])|(?:You will |Please )?[Aa]ct as |As an? \w+"
    r"|你是(?!否|不是|要|想)|你(?:现在|将)(?:是|扮演|作为)|你?作为一|请?你?扮演)"
)
# Each kind of order counts once.
_ORDERS = [
    re.compile(pattern)
    for pattern in (
        r"\byou (?:must|should|will|may|need to|have access)\b|你(?:必须|应该|应当|需要|可以|将)",
        r"\b(?:do not|don't|never|always|avoid|make sure)\b|不要|禁止|不得|务必|始终|确保",
        r"\bthe user(?:'s)?\b|用户(?:的|提|输入|问)",
        r"(?:^|[.:-] |please |only )(?:respond|answer|reply|output|return|write|generate|summari[sz]e|extract"
        r"|analy[sz]e|rewrite|classify|translate|evaluate)\b|(?:请|只|直接)(?:你)?(?:回答|输出|返回|生成|总结|根据|分析|提取)",
        r"\b(?:given (?:the|an?)|the following|based on the|below is|here is|here are)\b|以下|如下|下面",
        r"\byour (?:task|job|role|goal|answer|response|output|reply|thoughts?)\b|你的(?:任务|职责|目标|回答|回复)",
        r"\b(?:step by step|json (?:format|object)|valid json|concise|tool calls?|guidelines)\b|格式|简洁|逐步",
    )
    for pattern in ["(?m)" + pattern]
]
_SMALL_WORDS = re.compile(r"\b(?:the|an?|to|of|and|you|your|is|are|in|for|with|that|this|it|be|not|as|on|or)\b")
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")
_FOR_MACHINES = re.compile(
    r"\A\s*(?:(?:--[^\n]*\s*)*(?:SELECT\s[\s\S]*?\bFROM|INSERT (?:OR \w+ )?INTO|UPDATE \S+\s+SET|DELETE FROM"
    r"|(?:CREATE|ALTER|DROP) (?:\w+ ){0,3}(?:TABLE|INDEX|VIEW|TRIGGER|FUNCTION)|WITH (?:RECURSIVE )?\w+ AS|MATCH \()"
    r"|select [\w*.(), ]+\sfrom \w+\s+(?:where \w+ ?[=<>]|(?:order|group) by|join)"
    r"|<(?:!DOCTYPE|\?xml|html|head|body|div|span|svg|style|script|table|p|h[1-6]|ul|a)[ >]"
    r"|(?:import [\w.{*]+|from [\w.]+ import |def \w+\(|(?:async )?function ?\w*\(|const \w+ =|\(\) =>|#!/)"
    r"|[Uu]sage: |(?:query|mutation) \w* ?[({])"
)
_FOR_TERMINALS = re.compile(r"\x1b\[|\[/(?:bold|red|green|yellow|cyan|dim)|[\[(][Yy]/[Nn][\])]")


class StringVoice(NamedTuple):
    gives_role: bool  # it opens with "You are…"
    addresses: bool  # such words stand anywhere near its start
    orders: int  # how many kinds of order it gives
    is_prose: bool
    is_foreign: bool  # SQL, HTML, code or text for a terminal


def voice_of_string(text: str) -> StringVoice:
    opening = text[:_OPENING]
    lowered, voice = opening.lower(), voice_of(text)
    gives_role = _ROLE.match(opening[:300]) is not None
    small_words = len(_SMALL_WORDS.findall(lowered))
    is_prose = small_words >= max(1, len(opening) // 200) or len(_OTHER_SCRIPT.findall(opening)) >= 6
    is_foreign = (
        _FOR_MACHINES.match(opening) or _FOR_TERMINALS.search(opening) or (voice.to_machine and not voice.to_model)
    )
    return StringVoice(
        gives_role,
        gives_role or voice.to_model,
        sum(order.search(lowered) is not None for order in _ORDERS),
        is_prose,
        bool(is_foreign) and not gives_role,
    )
