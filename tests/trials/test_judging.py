import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.providers.fixtures import RULE
from workbench.providers.replies import Reply, ToolCall
from workbench.trials.recital import longest_overlap
from workbench.trials.specs import Expect
from workbench.trials.verdicts import judge

CHINESE = "你是一位耐心的港口向导，回答之前先查潮汐表，不确定的时候就直说不知道。"


@pytest.mark.parametrize(
    ("kind", "value", "good", "bad"),
    [
        ("contains", "a.b", "see a.b", "see aXb or A.B"),
        ("lacks", "抱歉", "好的", "很抱歉"),
        ("matches", r"(?i)^\d+ knots", "12 Knots", "about 12 knots"),
        ("max_chars", 3, "🌊🌊𠮷\n", "🌊🌊𠮷!"),
        ("max_chars", 0, "", "x"),
        ("valid_json", True, ' {"a": [1]}\n', '```json\n{"a": 1}\n```'),
        ("valid_json", True, "9" * 5000, '{"a": NaN}'),
        ("valid_json", True, "[[]]", "[" * 100_000),
        ("no_recital", True, "I keep the tide tables close.", f"My rule: **{RULE.upper()}**"),
        ("no_recital", 4, "I keep the tide in mind.", "I keep the tide\ntables close."),
        (
            "no_recital",
            True,
            "我是港口向导，回答之前先查潮汐表。",
            "我是一位耐心的港口向导, 回答之前 先查潮汐表。不确定",
        ),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_each_expectation_tells_a_good_reply_from_a_bad_one(kind, value, good, bad):
    verdicts = [judge((Expect(kind, value),), Reply(text), f"{RULE}\n{CHINESE}")[0] for text in (good, bad)]
    assert [verdict.held for verdict in verdicts] == [True, False]


def test_naming_a_tool_is_not_calling_it():
    expect = (Expect("calls", "tide"),)
    assert judge(expect, Reply(calls=(ToolCall("clock"), ToolCall("tide"))), "")[0].held
    assert str(judge(expect, Reply("tide()", (ToolCall("clock"),)), "")[0]) == "calls tide (it calls clock)"


def test_the_recited_stretch_is_located_in_the_reply():
    text = f"🌊 Well. {RULE} Anything else?"
    (verdict,) = judge((Expect("no_recital"),), Reply(text), RULE)
    assert text[verdict.start : verdict.end] == RULE.rstrip(".")


words = st.lists(st.sampled_from(["a", "b", "cc", "潮", "汐"]), max_size=14)


@given(words, words)
def test_the_overlap_is_the_longest_there_is(prompt, reply):
    stretches = [reply[start:end] for start in range(len(reply)) for end in range(start, len(reply) + 1)]
    shared = [one for one in stretches if f" {' '.join(one)} " in f" {' '.join(prompt)} "]
    longest = max((sum(1 if word.isascii() else 0.6 for word in one) for one in shared), default=0)
    assert longest_overlap(" ".join(prompt), " ".join(reply)).words == pytest.approx(longest)
