import pytest

from tests.captures.sampling import match
from tests.history.keeping import commit, git, needs_git
from tests.hosts.stacks import write
from workbench.captures.outcome import Difference
from workbench.files.disk import DiskTree
from workbench.files.tree import MemoryTree
from workbench.history.record_version import record
from workbench.history.repository import History
from workbench.model.selection import Selection

OPENING = "You keep the harbour's tide tables.\n"


def tree_of(files):
    return MemoryTree({path: text.encode() for path, text in files.items()})


@pytest.mark.parametrize(
    ("template", "sent", "values"),
    [
        ("{% for p in ports %}- {{ p }}\n{% endfor %}", "- Ayr\n- 厦门\n- Cork\n", {"ports": ["Ayr", "厦门", "Cork"]}),
        (
            "{% if ports is not defined %}{% set ports = [] %}{% endif %}{% for p in ports %}{{ p.name }};{% endfor %}",
            "Ayr;Cork;",
            {"ports": [{"name": "Ayr"}, {"name": "Cork"}]},
        ),
        ("Ports: {{ ports | join(', ') }}.", "Ports: Ayr, Cork.", {"ports": ["Ayr", "Cork"]}),
        (
            "{% for p in ports %}{{ p.name }}{% if p.shut %} (shut){% endif %};{% endfor %}",
            "Ayr;Cork (shut);",
            {"ports": [{"name": "Ayr"}, {"name": "Cork", "shut": True}]},
        ),
        ("{% for k, v in tides.items() %}{{ k }}={{ v }}\n{% endfor %}", "a=1\nb=2\n", {"tides": {"a": "1", "b": "2"}}),
        ("Data: {{ data | tojson }}.", 'Data: {"a": [1, "\\u6f6e"]}.', {"data": {"a": [1, "潮"]}}),
        ("<b>{{ note | e }}</b>", "<b>R&amp;D</b>", {"note": "R&D"}),
        ("Notes:\n  {{ notes | indent(2) }}\nEnd.", "Notes:\n  a\n  b\nEnd.", {"notes": "a\nb"}),
        ("It is {{ now.strftime('%d %B %Y, %H:%M') }}.", "It is 03 May 2031, 07:15.", {"now": "2031-05-03T07:15:00"}),
        ("{% if n > 2 %}Many: {{ n }}.{% endif %}", "Many: 17.", {"n": 17}),
        ("{{ a }}, {{ b }}, and {{ a }}!", "x, y, z, and x, y!", {"a": "x, y", "b": "z"}),
        (
            "{% if a and not b and c %}Only when all three agree.{% endif %}",
            "Only when all three agree.",
            {"a": True, "c": True},
        ),
    ],
)
def test_values_are_read_back(template, sent, values):
    found = match(tree_of({"system.j2": OPENING + template}), OPENING + sent)
    assert (found.exact, found.values) == (True, values)


def test_a_long_list_is_read_whole():
    ports = [f"port {number}" for number in range(150)]
    tree = tree_of({"system.j2": OPENING + "{% for p in ports %}- {{ p }}\n{% endfor %}"})
    assert match(tree, OPENING + "".join(f"- {port}\n" for port in ports)).values == {"ports": ports}


FOLDER = {
    "workbench.yaml": "modes: {role: [lead, aide, guest]}\nslots: {port: {default: Ayr}}\n"
    "tools: [{name: tides, description: Looks up a tide.}, {name: moor}]\n",
    "system.j2": OPENING + "Your port is {{ port }}.\n{% if role != 'lead' %}{% include 'rules.md' %}{% endif %}\n"
    "{% if windy %}Warn every small boat.\n{% endif %}{{ notes }}",
    "rules.md": "Ask the lead first.\nNever guess a depth.\n",
}
SENT = OPENING + "Your port is Cork.\nAsk the lead first.\nNever guess a depth.\nWarn every small boat.\nLow water."


def test_settings_that_fit_alike_are_undecided_and_no_value_hides_a_passage():
    found = match(tree_of(FOLDER), SENT)
    assert (found.exact, found.undecided) == (True, {"role": ("aide", "guest")})
    assert found.values == {"port": "Cork", "windy": True, "notes": "Low water."}


def test_what_the_user_has_given_is_kept():
    found = match(tree_of(FOLDER), SENT, Selection(values={"port": "Oban"}))
    assert found.differences == (Difference("system.j2", 2, ("Your port is Oban.",), ("Your port is Cork.",)),)


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        ("Cork.\n", "Cork.\nBe kind.\n", ("system.j2", 3, (), ("Be kind.",))),
        ("first.\n", "first.\nBe kind.\n", ("rules.md", 2, (), ("Be kind.",))),
        ("Ask the lead first.\n", "", ("rules.md", 1, ("Ask the lead first.",), ())),
        ("port is", "harbour is", ("system.j2", 2, ("Your port is Cork.",), ("Your harbour is Cork.",))),
    ],
)
def test_an_edit_is_placed_in_its_file_and_leaves_the_values_right(old, new, difference):
    found = match(tree_of(FOLDER), SENT.replace(old, new))
    assert (found.exact, found.differences, found.values["port"]) == (False, (Difference(*difference),), "Cork")


def test_a_template_whose_text_is_all_put_together_in_tags_is_searched_too():
    loop = "{% for turn in turns %}{{ '<|' + turn.role + '|>' + turn.text + 'END' }}{% endfor %}"
    tree = tree_of(
        {"near.j2": loop.replace("END", "<stop>;") + "{{ '<|user|>' }}", "true.j2": loop.replace("END", ";")}
    )
    assert match(tree, "<|user|>Ahoy;<|crew|>Aye;").entry == "true.j2"


def test_a_slot_alone_explains_nothing():
    assert match(tree_of({**FOLDER, "any.j2": "{{ text }}"}), "Bake the bread until it is brown.").entry is None


def test_a_string_in_code_is_found_in_the_users_message():
    code = 'SYSTEM_PROMPT = "You are a helpful assistant for the harbour."\n'
    code += 'TASK_PROMPT = "Summarise the log of {ship} in {{three}} lines.\\nYou must name the port: {port}"\n'
    said = "Summarise the log of Tern in {three} lines.\nYou must name the port: 厦门"
    found = match(tree_of({"prompts.py": code}), [{"role": "user", "content": said}])
    assert (found.exact, found.entry, found.values) == (
        True,
        "prompts.py#TASK_PROMPT",
        {"ship": "Tern", "port": "厦门"},
    )


def test_a_named_version_that_fits_is_named(tmp_path):
    history = History(write(tmp_path, FOLDER, git=False))
    record(history, FOLDER, "manual", name="spring")
    record(history, FOLDER, "saved", always=True)
    write(tmp_path, {"rules.md": "Ask the lead first.\nMeasure twice.\n"}, git=False)
    record(history, FOLDER, "saved")
    found = match(DiskTree(tmp_path), SENT, folder=tmp_path)
    assert (found.exact, found.version, len(found.differences)) == (False, "spring", 1)
    assert match(DiskTree(tmp_path), SENT.replace("keep", "kept"), folder=tmp_path).version is None


@needs_git
def test_a_commit_that_fits_is_named_though_its_files_are_gone(tmp_path):
    git(write(tmp_path, FOLDER, git=False), "init")
    first = commit(tmp_path, "first")
    write(tmp_path, {"system.j2": "Something else altogether."}, git=False)
    (tmp_path / "rules.md").unlink()
    commit(tmp_path, "second")
    assert match(DiskTree(tmp_path), SENT, folder=tmp_path).version == first


def test_a_system_prompt_that_the_folder_lacks_is_a_difference():
    tree = tree_of({"task.j2": "Summarise the log of {{ ship }} in three lines."})
    request = {
        "system": "Be kind.",
        "messages": [{"role": "user", "content": "Summarise the log of Tern in three lines."}],
    }
    found = match(tree, request)
    assert (found.exact, found.values, found.differences) == (
        False,
        {"ship": "Tern"},
        (Difference("", 0, (), ("Be kind.",)),),
    )


def test_each_message_of_a_list_in_code_is_compared():
    messages = [
        {"role": "system", "content": "You are the keeper of the harbour's tide tables. Answer in one line."},
        {"role": "user", "content": "When is low tide at Ayr?"},
        {"role": "assistant", "content": "At ten past four."},
        {"role": "user", "content": "When is high tide at Cork?"},
    ]
    tree = tree_of({"prompts.py": f"MESSAGES = {messages!r}\n"})
    assert match(tree, messages).exact
    messages[2]["content"] = "At ten past five."
    assert [each.added for each in match(tree, messages).differences] == [("At ten past five.",)]
