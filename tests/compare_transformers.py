"""Compare the transformers dialect with the real package: `python -m tests.compare_transformers FOLDER...`.

It needs `transformers`, which is no dependency of the project: `uv run --with transformers python -m …`.
"""

import sys
from pathlib import Path

from transformers import __version__
from transformers.utils.chat_template_utils import _normalize_chat_messages, render_jinja_template

from tests.prompts import attempt

USER = {"role": "user", "content": " 明天几点涨潮？<b> "}
CALL = {"id": "call00001", "type": "function", "function": {"name": "tide", "arguments": {"port": "舟山", "days": 2}}}
SCHEMA = {"type": "object", "properties": {"port": {"type": "string", "description": "港口"}}, "required": ["port"]}
TOOLS = [{"type": "function", "function": {"name": "tide", "description": "Looks up <tides>", "parameters": SCHEMA}}]
CONVERSATIONS = [
    ([USER], None),
    (
        [
            {"role": "system", "content": "Be brief."},
            USER,
            {"role": "assistant", "content": "<think>a</think>At four."},
            USER,
        ],
        None,
    ),
    ([USER, USER], None),
    ([USER, {"role": "assistant", "content": "", "tool_calls": [CALL]}, {"role": "tool", "content": "04:10"}], TOOLS),
    ([USER, {"role": "assistant", "content": None, "reasoning": "Look.", "tool_calls": [CALL]}], TOOLS),
]


def compare(path, messages, tools, add_generation_prompt):
    values = {"tools": tools, "add_generation_prompt": add_generation_prompt, "bos_token": "<s>", "eos_token": "</s>"}
    ours = attempt(path.parent, {"messages": messages, **values}, entry=path.name, dialect="transformers")
    try:
        (expected,), _ = render_jinja_template(
            [_normalize_chat_messages(messages)], chat_template=path.read_text(encoding="utf-8"), **values
        )
    except Exception:
        return "both refuse" if ours.error else "DIFFERENT"
    return "equal" if ours.text == expected and not ours.error else "DIFFERENT"


if __name__ == "__main__":
    outcomes = []
    for template in sorted(path for folder in sys.argv[1:] for path in Path(folder).glob("*.jinja")):
        results = [
            compare(template, *conversation, prompt) for conversation in CONVERSATIONS for prompt in (False, True)
        ]
        outcomes += results
        if "DIFFERENT" in results:
            print(template, results)
    print(f"transformers {__version__}:", {outcome: outcomes.count(outcome) for outcome in sorted(set(outcomes))})
    sys.exit("DIFFERENT" in outcomes or not outcomes)
