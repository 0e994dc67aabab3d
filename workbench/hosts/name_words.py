"""The words of a key or a path, and what they say about a prompt's rank."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|系统|提示词")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PROMPT_WORDS = word_set("prompt instruction persona personality preamble backstory 提示词")
SYSTEM_WORDS = word_set("system sys 系统")
LEADING_WORDS = word_set("main default base core primary root lead master")
AGENT_WORDS = word_set("agent assistant chat coordinator orchestrator supervisor identity role personality coder")
# They say what form a text has, or where it is kept, and nothing of its purpose.
PLAIN_WORDS = word_set(
    "template tmpl tpl message msg text content str string value return get build create make render format generate"
    " init self config setting constant const resource index src lib app package pkg server backend sdk shared common"
    " util helper api py python ts js en zh cn v new llm ai model data the for with and of"
)
# A prompt for one of an agent's chores, or one that surrounds the main prompt.
CHORE_WORDS = word_set(
    "summary summarize summarizer summarization summarise compact compaction compress compression condense title"
    " commit judge eval evaluate evaluation evaluator grader critic classify classifier extract extraction extractor"
    " translate translation rewrite refine reflection memory error retry fix repair fallback reminder suffix prefix"
    " example sample shot user human next continue continuation sub subagent keyword suggestion validation validator"
    " help test mock dummy legacy old deprecated"
)
# Folders of what isn't the product's own work.
TRIAL_WORDS = word_set("benchmark bench eval evaluation demo example")
SIDE_WORDS = TRIAL_WORDS | word_set(
    "devtool profile preset script contrib ext experiment experimental legacy deprecated archive old plugin"
    " extension integration community notebook playground migration tool skill frontend web webui ui widget dashboard"
)
# The last word of a name whose text is for people.
PEOPLE_WORDS = word_set(
    "description desc help label title placeholder tooltip tip hint error warning warn log info debug print doc usage"
    " epilog detail reason banner sql query html css regex pattern url path name"
)
COMMON_WORDS = PROMPT_WORDS | SYSTEM_WORDS | LEADING_WORDS | AGENT_WORDS | PLAIN_WORDS


@lru_cache(maxsize=20_000)
def words_of(name: str) -> tuple[str, ...]:
    """In small letters and the singular: `EditPrompts.main_system` has edit, prompt, main and system."""
    words = (word.lower() for word in _WORD.findall(re.sub(r"(?i)(?<=system)(?=prompt|message)", "_", name)))
    return tuple(
        word[:-1] if len(word) > 3 and word.endswith("s") and word[-2] not in "sui" else word for word in words
    )
