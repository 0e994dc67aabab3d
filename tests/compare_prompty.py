"""Record what the prompty package makes of generated files: `python tests/compare_prompty.py`.

Run it once with prompty 0.1.50 installed, and once with `prompty[jinja2]` 2.1.0. It rewrites that version's fixture.
"""

import json
import random
import tempfile
from importlib.metadata import version
from pathlib import Path

LINES = [
    *("system:", "user:", "assistant:", "# User :", "  SYSTEM:  ", "developer:", 'user[name="Li"]:', "user: inline"),
    *("", "", "Be brief.", "  indented  ", "你好 {{ name }}!", "{{ name }}", "{{ notes.topic }}", "--- rule"),
    *("{% for turn in turns %}\n{{ turn.role }}:\n{{ turn.content }}\n{% endfor %}", "Before {{ turns }} after"),
    "{% if name %}\nuser:\nHi\n{% endif %}",
]
TURNS = [{"role": "user", "content": "Q"}, {"role": "assistant", "content": "A"}]
BESIDE = {"notes.json": '{"topic": " tides "}'}
HEADERS = {
    "0": f"model:\n  api: chat\nsample:\n  name: ' Ann '\n  notes: ${{file:notes.json}}\n  turns: {json.dumps(TURNS)}",
    "2": "inputs:\n  name: {kind: string, default: Ann}\n  notes:\n    kind: object\n    default: ${file:notes.json}\n"
    f"  turns:\n    kind: thread\n    default: {json.dumps(TURNS)}",
}


def cases(major):
    chance = random.Random(3)
    # In the second version a thread can only be printed.
    lines = [line for line in LINES if major == "0" or "for turn" not in line]
    for _ in range(100):
        body = "\n".join(chance.choices(lines, k=chance.randint(1, 7))) + chance.choice(["", "\n", "\n\n"])
        # The second version sends its own marker in place of a thread that one message prints twice.
        body = body.replace("{{ turns }}", "{{ name }}", max(0, body.count("{{ turns }}") - 1))
        yield f"---\nname: case\n{HEADERS[major]}\n---\n{body}"


def prepared(path, major):
    import prompty

    try:
        messages = prompty.prepare(prompty.load(str(path)), {})
    except (ValueError, IndexError):
        return None
    return [[m["role"], m["content"]] if major == "0" else [m.role, m.text] for m in messages]


if __name__ == "__main__":
    major, results = version("prompty")[0], []
    with tempfile.TemporaryDirectory() as scratch:
        for text in cases(major):
            for name, content in {**BESIDE, "case.prompty": text}.items():
                Path(scratch, name).write_text(content, encoding="utf-8")
            results.append(prepared(Path(scratch, "case.prompty"), major))
    lines = ",\n".join(json.dumps(result, ensure_ascii=False) for result in results)
    (Path(__file__).parent / "fixtures" / f"prompty-{major}.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")
