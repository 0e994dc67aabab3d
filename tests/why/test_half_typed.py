import pytest

from workbench import Workspace
from workbench.files.disk import DiskTree
from workbench.model.selection import Selection
from workbench.why.showing import NotShown, show_text


@pytest.mark.parametrize("text", ["Rule. {% if", "Rule. {% %}", "Rule. {{ }}", "Rule. {% if a %}", "Rule. {% for %}"])
def test_a_half_typed_fragment_is_explained(make_folder, text):
    folder = make_folder({"main.j2": "{% if strict %}{% include 'rules.md' %}{% endif %}", "rules.md": text})
    assert isinstance(show_text(DiskTree(folder), Selection(), "rules.md", 0), NotShown)
    with Workspace(folder) as workspace:
        assert "strict" in workspace.explain("rules.md").reason
