import pytest

from workbench.assembly.assemble import assemble
from workbench.errors import UsageError, WorkbenchError
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.why.answers import Question
from workbench.why.explain import explain, names_to_ask


@pytest.fixture
def office(example):
    return DiskTree(example())


def tree_of(files):
    return MemoryTree({path: text.encode() for path, text in files.items()})


def ask(tree, name, **values):
    return explain(tree, Selection(values=values), Question(name))


def test_the_chain_names_each_include_and_the_actual_value(office):
    answer = ask(office, "plan/agent-loop.md", workMode="craft")
    assert not answer.included
    assert answer.reason == 'It needs workMode == "plan", but workMode is "craft".'
    assert [step.passed for step in answer.steps] == [True, True, True, False, None]
    failed = answer.steps[3]
    assert 'elif workMode == "plan"' in office.text(failed.file).split("\n")[failed.line - 1]
    assert ask(office, "plan/agent-loop.md", workMode="plan").reason == 'It is in because workMode is "plan".'


def test_an_else_names_the_arms_before_it(office):
    reason = ask(office, "craft/tool-use.md").reason
    assert reason == 'It needs workMode not in ["ask", "plan", "expert"], but workMode is "ask".'


@pytest.mark.parametrize(
    ("name", "label", "sign"),
    [
        ("windows-shell.md", "IsWindows on", "PowerShell"),
        ("welcomemode/design/prompt.tpl", 'welcomeMode = "design"', "<design_work>"),
        ("interactionmode-plan/fragments/tool-use.md", 'workMode = "plan"', "WritePlan"),
        ("小舵", 'the persona xiaoduo.md, workMode = "expert"', "项目领航员"),
        ("Calendar", 'the persona xiaoduo.md, workMode = "expert"', "项目领航员"),
        ("memory/work.md", 'workMode = "plan"', "quarterly report"),
        ("UserMemoryContent", 'workMode = "plan", UserMemoryContent = "‹UserMemoryContent›"', "About the user"),
    ],
)
def test_the_way_changes_only_what_it_must_and_brings_the_subject_in(office, name, label, sign):
    chosen = Selection(values={"modelName": "Mine"})
    way = explain(office, chosen, Question(name)).way
    assert way.label == label
    after = way.applied(discover(office, chosen), chosen)
    assert sign not in assemble(office, chosen).text
    assert sign in assemble(office, after).text
    assert after.values["modelName"] == "Mine"
    assert explain(office, after, Question(name)).included


def test_a_deferred_tool_says_so_and_who_declares_it(office):
    answer = ask(office, "SendMail", workMode="craft")
    assert answer.included
    assert "craft/interaction.md declares it. It is deferred" in answer.reason


def test_the_fixtures_commented_slot_and_unused_fragment_have_no_way_in(plugin_tree):
    tree = DiskTree(plugin_tree / "marketplace")
    slot, unused = ask(tree, "PluginAgentPrompt", workMode="expert"), ask(tree, "old-tool-use.md")
    assert (slot.included, slot.way, unused.included, unused.way) == (False, None, False, None)
    assert "inside a comment" in slot.reason
    assert unused.reason == "Nothing includes it."


LINES = {
    "workbench.yaml": "entry: main.j2\nmodes: {mode: [a, b]}\njinja: {strip_headers: true}",
    "main.j2": "---\ntitle: x\n---\n🌊 always\n{# note #}\n{% if mode == 'b' %}\n  {% if level > 3 %}deep{% endif %}\n"
    "{% else %}\nother {{ mode }}\n{% endif %}\n",
}


@pytest.mark.parametrize(
    ("line", "included", "words", "way"),
    [
        (2, False, "header", None),
        (4, True, "no condition", None),
        (5, False, "inside a comment", None),
        (6, False, 'mode is "a"', 'mode = "b"'),
        (7, False, 'mode is "a"', 'level = 4, mode = "b"'),
        (8, True, 'mode is "a"', None),
        (9, True, 'mode is "a"', None),
    ],
)
def test_a_line_is_explained(line, included, words, way):
    answer = ask(tree_of(LINES), f"main.j2:{line}", level=0)
    assert (answer.included, answer.way and answer.way.label) == (included, way)
    assert words in answer.reason


def test_a_computed_include_is_traced_to_its_value():
    tree = tree_of({"system.j2": '{% include "models/" ~ family ~ ".j2" %}', "models/a.j2": "A", "models/b.j2": "B"})
    answer = ask(tree, "models/b.j2", family="a")
    assert (answer.reason, answer.way.label) == ('It needs family == "b", but family is "a".', 'family = "b"')


def test_a_file_of_another_entry_leads_to_that_entry():
    files = {"workbench.yaml": "entry: main.j2", "main.j2": "{{ x }}", "part.j2": "part"}
    tree = tree_of({**files, "other.j2": '{% if on %}{% include "part.j2" %}{% endif %}'})
    answer = ask(tree, "part.j2")
    assert "other.j2" in answer.reason
    assert assemble(tree, answer.way.selection).text == "part"


STACK = {
    "workbench.yaml": """
modes: {role: [assistant, subagent]}
capabilities: [delegation]
derive: {junior: "role == 'subagent'"}
collections: {picked: {files: "skills/*/SKILL.md", match: message, top: 1}}
layers:
  - id: persona
    first_of: [{id: own, file: SOUL.md}, {id: stock, file: default.md}]
  - {id: guard, text: Be brief., when: junior}
  - {id: team, text: Delegate., owner: delegation}
  - {id: skills, template: skills.j2}
  - {id: clock, text: It is late., place: turn}
""",
    "SOUL.md": "Mine.",
    "default.md": "Stock.",
    "skills.j2": "{% for skill in picked %}{{ skill.body }}{% endfor %}",
    "skills/tides/SKILL.md": "---\nname: tides\ndescription: Read tide tables\n---\nTides.",
}


@pytest.mark.parametrize(
    ("name", "included", "words", "way"),
    [
        ("stock", False, "own comes first", None),
        ("default.md", False, "own comes first", None),
        ("guard", False, "junior is off", 'role = "subagent"'),
        ("team", False, "delegation is off", "delegation on"),
        ("tides", False, "nothing matches the message", 'message = "tides"'),
        ("clock", True, "user message", None),
    ],
)
def test_a_layer_or_skill_of_the_manifest_is_explained(name, included, words, way):
    answer = explain(
        tree_of(STACK), Selection(values={"message": "hi"}, without=frozenset({"delegation"})), Question(name)
    )
    assert (answer.included, answer.way and answer.way.label) == (included, way)
    assert words in answer.reason


@pytest.mark.parametrize(
    ("name", "message"),
    [("IsWindos", "Did you mean IsWindows"), ("agent-loop.md", "Several files"), ("safety.md:999", "no line 999")],
)
def test_a_name_that_picks_nothing_or_several_is_refused_with_a_remedy(office, name, message):
    with pytest.raises(UsageError, match=message):
        ask(office, name)


def test_a_prompt_that_fails_to_render_gives_its_own_error():
    with pytest.raises(WorkbenchError, match=r"main\.j2:1"):
        ask(tree_of({"main.j2": "{% if"}), "main.j2")


def test_every_offered_name_can_be_asked_about(office):
    names = names_to_ask(office, Selection())
    assert {"Bash", "IsWindows", "plan/agent-loop.md"} <= set(names)
    assert all(ask(office, name).reason for name in names)


def test_a_persona_that_the_stack_names_is_out_for_its_own_reason(example):
    tree = DiskTree(example("companion"))
    assert ask(tree, "SOUL.md").reason == "It is left out: empty."
    assert ask(tree, "builtin/persona.zh_CN.md").way.label == 'locale = "zh"'
