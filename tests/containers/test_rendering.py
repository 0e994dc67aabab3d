"""A string of a container as an entry."""

import pytest

from tests.prompts import attempt, layer, project_of, render, tree_of
from workbench.containers.strings import strings_in
from workbench.files.tree import OverlayTree
from workbench.templating.spans import span_at


def text_of(code, values=None, name="a.py", dialect="none"):
    return render({name: code}, values, entry=f"{name}#P", dialect=dialect).text


def slots_of(code, name="a.py"):
    return {slot.name: slot for slot in project_of({name: code}, entry=f"{name}#P", dialect="none").slots}


KEYS = {
    "a.py": (
        """
class Agent:
    SYSTEM = "a"
    def __init__(self, tone="b"):
        self.role = "c"
    def prompt(self):
        intro = "d"
        return "e"
CONFIG = {"system": "f", "steps": ["g"]}
agent = Agent(instructions="h")
P = Template("i")
P = "j"
""",
        "Agent.SYSTEM Agent.__init__.tone Agent.role Agent.prompt.intro Agent.prompt CONFIG.system CONFIG.steps.0 "
        "agent.instructions P~2 P",
    ),
    "a.ts": (
        """
export const SYSTEM: string = `a` as const;
class Agent { static ROLE = "b"; prompt() { return "c" } }
const make = (x) => `d${x}`, config = { system: "e", tools: [{ about: "f" }] };
function run() { generate({ system: "g" }) }
""",
        "SYSTEM Agent.ROLE Agent.prompt make config.system config.tools.0.about run.generate.system",
    ),
    "a.yaml": ("templates:\n  system: a\n  steps: [b, 1]\n", "templates.system templates.steps.0"),
    "a.toml": (
        '[[agent]]\nrole = "a"\n[[agent]]\nrole = "b"\n[agent.x]\ny = "c"',
        "agent.0.role agent.1.role agent.1.x.y",
    ),
    "a.json": ('{"a": [1, {"b": "x"}], "c": "y"}', "a.1.b c"),
}


@pytest.mark.parametrize("path", KEYS)
def test_each_string_has_a_key(path):
    text, keys = KEYS[path]
    assert [string.key for string in strings_in(path, text)] == keys.split()


def test_each_character_points_at_its_spelling():
    code = "# 注释 😀\nP = (\"一\\n\"  # note\n     'two {{ x }} \\u4e09')\n"
    assembly = render({"a.py": code}, {"x": "X"}, entry="a.py#P", dialect="jinja")
    offsets = [span_at(assembly.spans, at).source_offset(at) for at in range(len(assembly.text))]
    assert assembly.text == "一\ntwo X 三"
    assert "".join(code[offset] for offset in offsets) == "一\\two { \\"
    assert {span.file for span in assembly.spans} == assembly.reads - {"workbench.yaml"} == {"a.py"}


@pytest.mark.parametrize(
    "files",
    [
        {"app/a.py": 'from .parts import RULES\nP = f"Hi. {RULES}"', "app/parts.py": 'RULES = "Be {tone}."'},
        {"app/a.py": 'from app import parts\nP = "Hi. " + parts.RULES', "app/parts.py": 'RULES = "Be {tone}."'},
        {
            "src/app/a.py": 'from app.p import *\nP = "Hi. " + RULES',
            "src/app/p/__init__.py": "from .parts import RULES",
            "src/app/p/parts.py": 'RULES = "Be {tone}."',
        },
        {
            "app/a.ts": 'import { RULES as R } from "./p/index.js"\nconst P = `Hi. ${R}`',
            "app/p/index.ts": 'export * from "../parts"',
            "app/parts.ts": 'export const RULES = "Be {tone}."',
        },
    ],
)
def test_an_imported_constant_is_a_layer_and_part_of_the_template(files):
    first, *_, last = files
    assembly = render(files, {"tone": "brief"}, entry=f"{first}#P", dialect="format")
    assert assembly.text == "Hi. Be brief."
    assert (layer(assembly, "RULES").file, layer(assembly, "RULES").origin) == (last, first)
    assert [span.file for span in assembly.spans] == [first, last, last, last]
    assert set(files) <= assembly.reads


def test_holes_are_slots_and_a_computed_one_stays_in_sight():
    code = "P = f\"{self.name} {user['id']} {price:.1f} {len(tools)}\" + describe(tools)"
    assert list(slots_of(code)) == ["self.name", "user.id", "price", "len_tools", "describe_tools"]
    assert "len(tools)" in slots_of(code)["len_tools"].description
    values = {"self": {"name": "A"}, "user": {"id": 7}, "price": 2, "len_tools": 3}
    assert text_of(code, values) == "A 7 2.0 3{describe(tools)}"


@pytest.mark.parametrize("dialect", ["none", "format", "jinja"])
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", 'P = "Go " + ("fast" if rush and mode != "dock" else f"to {port}")'),
        ("a.py", 'P = "Go "\nif rush and mode != "dock":\n    P += "fast"\nelse:\n    P += f"to {port}"'),
        ("a.ts", 'const P = `Go ${rush && mode !== "dock" ? "fast" : `to ${port}`}`'),
        ("a.js", 'let how = `to ${port}`\nif (rush && mode != "dock") { how = "fast" }\nconst P = "Go " + how'),
    ],
)
def test_a_conditional_is_a_switch(name, code, dialect):
    cases = {"rush": True}, {"rush": True, "mode": "dock"}, {}
    texts = [text_of(code, {"port": "Oban", **values}, name, dialect) for values in cases]
    assert texts == ["Go fast", "Go to Oban", "Go to Oban"]


def test_a_constant_in_an_arm_that_is_not_taken_is_a_layer_with_a_reason():
    files = {"a.py": 'GALE = "Reef."\nP = "Sail." + (GALE if storm else "")'}
    assert layer(render(files, {"storm": False}, entry="a.py#P"), "GALE").reason == "storm is off"


def test_what_a_loop_adds_is_a_slot():
    code = 'P = "Tools:"\nfor tool in tools:\n    P += tool.name\nP += " End."'
    assert text_of(code) == "Tools:{for tool in tools} End."


def test_a_name_that_the_program_changes_is_no_constant():
    code = 'NAME = "x"\nROLE = "y"\ndef rename(new):\n    global NAME\n    NAME = new\n'
    code += 'def P(ROLE):\n    return f"{NAME} {ROLE}"'
    assert text_of(code) == "{NAME} {ROLE}"


def test_a_trim_sees_the_values_of_holes():
    code = 'P = dedent(f"""\n    Hello.\n    {note}\n""").strip()'
    assert [text_of(code, {"note": note}) for note in ("", "a\nb")] == ["Hello.", "Hello.\n    a\nb"]


def test_jinja_reads_an_escaped_crlf_as_one_line_end_and_format_keeps_it():
    code = r'P = "a\r\nb {{ x }}"'
    assert [text_of(code, {"x": 1}, dialect=name) for name in ("jinja", "format")] == ["a\nb 1", "a\r\nb { x }"]


def test_a_branch_and_an_error_stand_at_the_containers_offsets():
    text = "other: 1\nP: |\n  Hello.\n  {% if a %}A{% endif %}\n"
    (branch,) = render({"a.yaml": text}, entry="a.yaml#P", dialect="jinja").branches
    assert (branch.file, text[branch.start : branch.end]) == ("a.yaml", "{% if a %}A")
    text += "  {{ 1 / 0 }}\n"
    error = attempt({"a.yaml": text}, entry="a.yaml#P", dialect="jinja").error
    assert (error.place, text[error.start : error.end]) == ("a.yaml:5", "{{ 1 / 0 }}")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", 'x = 1\nP = """Hello.""\ny = 2\n'),
        ("a.py", 'x = 1\nP = "Hello "there."\ny = 2\n'),
        ("a.py", 'x = 1\nP = f"Hello {name."\ny = 2\n'),
        ("a.py", 'x = 1\nP = "Hello \\u4f"\n'),
        ("a.py", 'x = 1\nP = "Hello\nthere."\n'),
        ("a.ts", "x = 1\nconst P = `Hello ${name`\n"),
        ("a.ts", 'x = 1\nconst P = "Hello "there."\n'),
        ("a.yaml", 'x: 1\nP: "Hello "there."\n'),
        ("a.toml", 'x = 1\nP = "Hello\n'),
        ("a.json", '{\n"P": "Hello "there."}'),
    ],
)
def test_a_half_typed_string_is_a_syntax_error_at_its_line(name, code):
    error = attempt({name: code}, entry=f"{name}#P").error
    assert (error.rule, error.place) == ("syntax", f"{name}:2")


def test_a_fault_in_another_statement_leaves_a_string_readable():
    assert text_of('P = "Hello."\n\ndef f():\n    return 1 +\n') == "Hello."


def test_an_unknown_key_names_the_nearest():
    assert "SYSTEM" in attempt({"a.py": 'SYSTEM = "x"'}, entry="a.py#SISTEM").error.remedy


def test_a_container_alone_stands_for_its_best_string():
    files = {"a.py": 'NAME = "pilot"\nSYSTEM_PROMPT = "You are the harbour pilot. Answer briefly."'}
    assert render(files, entry="a.py").entry == "a.py#SYSTEM_PROMPT"


def test_typing_prose_keeps_the_project_and_typing_a_hole_adds_its_slot():
    saved = tree_of({"a.py": 'P = f"Hello {name}."'})
    typed = (OverlayTree(saved, {"a.py": f'P = f"Hello {{name}}. {more}"'}) for more in ("Bye", "{day}"))
    prose, hole = (project_of(tree, entry="a.py#P") for tree in typed)
    assert prose is project_of(saved, entry="a.py#P")
    assert [slot.name for slot in hole.slots] == ["name", "day"]


def test_constants_that_double_without_end_are_refused():
    code = 'A0 = "x"\n' + "".join(f"A{n + 1} = A{n} + A{n}\n" for n in range(40)) + "P = A40 + A40"
    assert attempt({"a.py": code}, entry="a.py#P").error.rule == "limit"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (
            "a.py",
            'def P(ship):\n    parts = ["Sail."]\n    if storm:\n        parts.append(f"Reef {ship}.")\n'
            '    parts.append(note)\n    return "; ".join(parts)',
        ),
        (
            "a.ts",
            'function P(ship) { const parts = []; parts.push("Sail."); if (storm) parts.push(`Reef ${ship}.`);'
            'parts.push(note); return parts.join("; ") }',
        ),
    ],
)
def test_a_list_that_is_built_up_and_joined(name, code):
    texts = [text_of(code, {"ship": "Tern", "note": "Go.", "storm": storm}, name) for storm in (False, True)]
    assert texts == ["Sail.; Go.", "Sail.; Reef Tern.; Go."]


@pytest.mark.parametrize("step", ["parts.reverse()", "parts += more", "parts[0] = other", "del parts[0]"])
def test_a_list_that_is_changed_in_another_way_is_computed(step):
    code = f'def P():\n    parts = ["a", "b"]\n    {step}\n    return "Steps: " + " ".join(parts)'
    assert text_of(code) == 'Steps: {" ".join(parts)}'
