import pytest

from workbench.assembly.assemble import assemble
from workbench.errors import UsageError
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.sweep.axes import TooManyCombinationsError, axes_of, index_of, optional_axes, unpinned
from workbench.sweep.cases import every_case


@pytest.fixture
def office(example):
    tree = DiskTree(example())
    return tree, discover(tree, Selection())


def test_the_last_mode_changes_fastest(office):
    found = every_case(office[1], Selection())
    assert [each.label for each in found[3:5]] == ["work / expert", "code / ask"]
    axes = axes_of(office[1], Selection())
    assert [index_of(axes, each.modes) for each in found] == list(range(12))


def test_a_given_value_or_entry_pins_its_mode(office):
    project = office[1]
    pinned = Selection(values={"workMode": "plan"})
    assert [each.label for each in every_case(project, pinned)] == ["work / plan", "code / plan", "design / plan"]
    entry = Selection(entry=project.entry_of["code"])
    assert {each.modes["welcomeMode"] for each in every_case(project, entry)} == {"code"}
    assert len(every_case(project, unpinned(project, pinned))) == 12
    assert len(every_case(project, unpinned(project, entry))) == 12


@pytest.mark.parametrize(
    ("axis", "texts"), [("IsWindows", 2), ("scenario", 3), ("persona", 3), ("ResponseLanguage", 2)]
)
def test_each_value_of_an_added_axis_gives_its_own_prompt(office, axis, texts):
    tree, project = office
    selection = Selection(values={"welcomeMode": "work", "workMode": "expert"})
    assert len({assemble(tree, each.selection).text for each in every_case(project, selection, [axis])}) == texts


def test_a_capability_is_an_axis(make_folder):
    manifest = "capabilities: [skills]\nlayers:\n  - {text: Hello.}\n  - {text: Use skills., owner: skills}\n"
    tree = DiskTree(make_folder({"workbench.yaml": manifest}))
    found = every_case(discover(tree, Selection()), Selection(), ["skills"])
    texts = {each.label: assemble(tree, each.selection).text for each in found}
    assert texts == {"skills on": "Hello.\n\nUse skills.", "skills off": "Hello."}


def test_a_switch_named_scenario_keeps_its_name(make_folder):
    files = {"main.j2": "{% if scenario %}x{% endif %}", "workbench.yaml": "scenarios: {a: {}, b: {}}"}
    axes = optional_axes(discover(DiskTree(make_folder(files)), Selection()))
    assert [(axis.name, axis.kind) for axis in axes] == [("scenario", "switch"), ("@scenario", "scenario")]


def test_an_unknown_axis_is_answered_with_the_likely_one(office):
    with pytest.raises(UsageError, match="Did you mean IsWindows"):
        every_case(office[1], Selection(), ["IsWindos"])


def test_past_5000_combinations_the_error_names_the_axes_to_pin(make_folder):
    modes = "".join(f"  {name}: [{', '.join('v' + str(n) for n in range(size))}]\n" for name, size in
                    (("a", 50), ("b", 100), ("c", 2)))  # fmt: skip
    project = discover(DiskTree(make_folder({"main.j2": "{{ a }}", "workbench.yaml": f"modes:\n{modes}"})), Selection())
    with pytest.raises(TooManyCombinationsError, match=r"10,000 combinations.*a \(50\), b \(100\), c \(2\)"):
        every_case(project, Selection())
    assert len(every_case(project, Selection(values={"c": "v0"}))) == 5000
