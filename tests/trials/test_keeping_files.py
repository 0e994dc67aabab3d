from tests.prompts import project_of, render
from workbench.model.selection import FromFile, Selection
from workbench.trials.edit_trials import pinned
from workbench.trials.specs import selection_for


def test_a_kept_trial_keeps_a_slot_that_was_filled_from_a_file():
    files = {"main.j2": "Notes: {{ notes }}", "notes.txt": "High tide."}
    project = project_of(files)
    spec = pinned(project, Selection(values={"notes": FromFile("notes.txt")}), "Hi")
    assert spec.values == {"notes": {"file": "notes.txt"}}
    assert render(files, selection_for(project, Selection(), spec).values).text == "Notes: High tide."
