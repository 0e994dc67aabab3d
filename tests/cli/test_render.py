"""`new`, `inspect` and `render`."""

import json

import pytest

from workbench import limits
from workbench.tokens import count


def test_render_prints_the_exact_text(cli, plugin_tree):
    expected = json.loads((plugin_tree / "expected.json").read_text(encoding="utf-8"))["full/code/plan"]["text"]
    options = ["--vars", plugin_tree / "vars-full.json", "--set", "welcomeMode=code", "--set", "workMode=plan"]
    status, out, _ = cli("render", plugin_tree / "cache", *options, "--format", "json")
    result = json.loads(out)
    assert (status, result["text"], result["tokens"]) == (0, expected, count(expected))
    assert {"start", "end", "kind", "file", "offset"} <= result["spans"][0].keys()
    assert result["tools"][-1] == {"name": "ImageGen", "deferred": True}
    assert result["messages"][0]["role"] == "system"
    assert cli("render", plugin_tree / "cache", *options)[1].replace("\r\n", "\n") == expected.replace("\r\n", "\n")


def test_set_gives_text_unless_the_slot_is_a_switch_or_a_number(cli, make_folder):
    folder = make_folder(
        {"m.j2": "{% if on %}on{% endif %}|{{ n + 1 }}|{{ code }}|{{ f.x is true }}{% if f.x %}{% endif %}"}
    )
    assert (
        cli("render", folder, "--set", "on=false", "--set", "n=2", "--set", "code=010", "--set", "f.x=yes")[1]
        == "|3|010|True"
    )


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("v.json", '\ufeff{\r\n\t"a": "潮",\r\n\t"b": [1]\r\n}'.encode()),
        ("v.yaml", "\ufeffa: 潮\r\nb: [1]\r\n---\r\n".encode()),
        ("v.yaml", '{\n\t"a": "潮", "b": [1]}'.encode("utf-16")),
    ],
)
def test_a_values_file_saved_another_way_gives_the_same_values(cli, make_folder, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert cli("render", make_folder({"m.j2": "{{ a }}{{ b }}"}), "--vars", tmp_path / name)[1] == "潮[1]"


def test_a_single_file_is_its_folders_entry(cli, make_folder):
    assert cli("render", make_folder({"system.j2": "one", "other.xml": "{{ 2 }}"}) / "other.xml")[1] == "2"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--set", "workMode=paln"], "Did you mean plan"),
        (["--set", "oops"], "NAME=VALUE"),
        (["--entry", "none.tpl"], "no entry"),
        (["--scenario", "x"], "no scenario"),
        (["--without", "x"], "no capability"),
        (["--dialect", "jinga"], "jinja"),
        (["--jinja", "trim_blocks=maybe"], "true or false"),
        (["--vars", "none.json"], "none.json"),
    ],
)
def test_wrong_usage_exits_with_2_and_says_what_to_do(cli, plugin_tree, options, words):
    status, out, err = cli("render", plugin_tree / "marketplace", *options)
    assert (status, out) == (2, "")
    assert words in err


def test_a_render_failure_exits_with_1_and_names_its_line(cli, make_folder):
    status, out, err = cli("render", make_folder({"m.j2": "a\n{{ x.y }}"}))
    assert (status, out) == (1, "")
    assert err.startswith("m.j2:2: x needs a value")


@pytest.mark.cold_workers
def test_a_runaway_is_stopped_and_its_file_named(cli, make_folder, short_limit):
    status, _, err = cli("render", make_folder({"main.j2": "{% include 'slow.j2' %}", "slow.j2": "{{ 9**(9**9) }}"}))
    assert status == 1
    assert err.startswith(f"slow.j2: Rendering took longer than the limit of {limits.RENDER_SECONDS:g} s.")


def test_a_template_that_wants_too_much_memory_is_refused(cli, make_folder):
    status, _, err = cli("render", make_folder({"m.j2": "{{ ([n] * 10**9) | length }}"}), "--set", "n=1")
    assert (status, "m.j2:1" in err, "memory" in err) == (1, True, True)


def test_allow_lets_a_render_read_another_folder(cli, make_folder):
    shared = make_folder({"a.md": "shared"}, "shared")
    folder = make_folder({"workbench.yaml": "layers: [{file: ../shared/a.md}]"})
    assert "--allow" in cli("render", folder)[2]
    assert cli("render", folder, "--allow", shared)[1] == "shared"


def test_a_snapshot_is_saved_and_used(cli, make_folder, tmp_path):
    folder = make_folder({"m.j2": "then\r\n潮"})
    cli("render", folder, "--freeze", tmp_path / "s.json")
    (folder / "m.j2").write_text("now")
    assert cli("render", folder, "--snapshot", tmp_path / "s.json")[1] == "then\n潮"


def test_inspect_lists_what_was_discovered_and_writes_nothing(cli, plugin_tree):
    before = sorted(plugin_tree.rglob("*"))
    result = json.loads(cli("inspect", plugin_tree / "marketplace", "--format", "json")[1])
    assert (result["dialect"], result["entries"][0]) == ("workbuddy", "welcomemode/work/agents/work.md")
    assert list(result["modes"]) == ["welcomeMode", "workMode"]
    assert "modelName" in result["slots"]
    skill = next(file for file in result["files"] if file["kind"] == "skill")
    assert skill["header"]["name"] == "labels"
    assert "workMode: ask, plan, craft, expert" in cli("inspect", plugin_tree / "marketplace")[1]
    assert sorted(plugin_tree.rglob("*")) == before


def test_new_never_writes_into_a_folder_that_has_files(cli, make_folder):
    folder = make_folder({"README.md": "mine"})
    assert cli("new", folder)[0] == 2
    assert [path.read_text() for path in folder.iterdir()] == ["mine"]


def test_null_in_a_values_file_is_none(cli, make_folder):
    folder = make_folder({"main.j2": "{{ tools is none }} {{ other is none }}", "values.json": '{"tools": null}'})
    assert cli("render", folder, "--vars", folder / "values.json") == (0, "True False", "")


def test_a_misspelled_name_is_mentioned_and_the_render_goes_on(cli, make_folder):
    folder = make_folder({"main.j2": "Hi {{ user }}"})
    assert cli("render", folder, "--set", "usr=A") == (0, "Hi ", "Nothing uses usr. Did you mean user?\n")


def test_a_persona_is_found_by_its_short_name(cli, make_folder):
    folder = make_folder({"main.j2": "{{ persona }}", "personas/pirate.md": "Arr."})
    assert cli("render", folder, "--persona", "pirate")[:2] == (0, "Arr.")
    assert cli("render", folder, "--persona", "personas\\pirate.md")[:2] == (0, "Arr.")
    status, _, message = cli("render", folder, "--persona", "personas/pirat.md")
    assert (status, "Did you mean personas/pirate.md?" in message) == (2, True)


@pytest.mark.parametrize("options", [("--set", "now=tomorrow"), ("--allow", "nowhere")])
def test_a_wrong_date_or_folder_is_wrong_usage(cli, make_folder, options):
    folder = make_folder({"main.j2": "{{ now.year }}", "workbench.yaml": "slots: {now: {type: datetime}}"})
    status, _, message = cli("render", folder, *options)
    assert (status, options[1].removeprefix("now=") in message) == (2, True)


def test_too_much_output_is_put_down_to_the_tag_that_prints_it(cli, make_folder):
    folder = make_folder({"main.j2": "{% include 'wide.j2' %}", "wide.j2": "\n{{ '%30000000s' % 1 }}"})
    assert cli("render", folder, "--entry", "main.j2")[2].startswith("wide.j2:2: The output is larger")


def test_inspect_says_when_includes_start_from_a_folder_above(cli, make_folder):
    folder = make_folder({"agent/main.j2": "{% include 'agent/part.j2' %}", "agent/part.j2": "x"})
    assert "Try opening .." in cli("inspect", folder / "agent")[1]


@pytest.mark.parametrize("text", ["{", '{"format": "1"}'])
def test_a_corrupt_snapshot_is_named(cli, make_folder, text):
    folder = make_folder({"main.j2": "x", "frozen.json": text})
    status, _, message = cli("render", folder, "--snapshot", folder / "frozen.json")
    assert (status, "frozen.json: This snapshot is corrupt" in message) == (1, True)
