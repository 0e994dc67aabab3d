import pytest

from workbench.editing.rename_file import plan_rename
from workbench.editing.workspace_paths import typed_path
from workbench.errors import FileError
from workbench.files.disk import DiskTree
from workbench.findings import apply_edits
from workbench.model.selection import Selection


def renamed(folder, old, new):
    tree = DiskTree(folder)
    plan = plan_rename(tree, Selection(), old, new)
    files = {edit.file for edit in plan.edits}
    return {f: apply_edits(tree.text(f), [e for e in plan.edits if e.file == f]) for f in files}, plan.doubts


def test_every_kind_of_reference_follows_and_prose_does_not(make_folder):
    main = "🌊 a.j2 {% include 'a.j2' %}{% include [\"x\", \"./a.j2\"] %}{% import 'a.j2' as m %}{{ 'a.j2' }}"
    texts, doubts = renamed(make_folder({"main.j2": main, "a.j2": "A"}), "a.j2", "片段/b.j2")
    expected = (
        "🌊 a.j2 {% include '片段/b.j2' %}{% include [\"x\", \"片段/b.j2\"] %}{% import '片段/b.j2' as m %}{{ 'a.j2' }}"
    )
    assert (texts, doubts) == ({"main.j2": expected}, [])


def test_a_folder_moves_with_the_includes_inside_it_even_in_a_broken_template(make_folder):
    files = {
        "main.j2": '{% include "p/a.j2" %}',
        "broken.j2": '{% include "p/b.j2" %}{% if',
        "p/a.j2": '{% include "p/b.j2" %}',
        "p/b.j2": "B",
    }
    texts, _ = renamed(make_folder(files), "p", "q")
    assert texts == {path: text.replace("p/", "q/") for path, text in files.items() if path != "p/b.j2"}


def test_the_manifests_paths_follow_and_nothing_else_in_it_changes(make_folder):
    manifest = """# keep me
slots:
  notes: {file: {0}/notes.md, default: m/notes.md}
scenarios:
  one: {values: {x: {file: '{0}/notes.md'}, file: m/notes.md}}
collections:
  all: {files: "{0}/*.md"}
layers:
  - file: {0}/notes.md   # and me
  - text: m/notes.md
"""
    folder = make_folder({"workbench.yaml": manifest.replace("{0}", "m"), "m/notes.md": "N"})
    assert renamed(folder, "m", "memory") == ({"workbench.yaml": manifest.replace("{0}", "memory")}, [])


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({"main.j2": '{% include "m/" ~ family ~ ".md" %}'}, "main.j2:1 computes"),
        ({"workbench.yaml": "collections: {c: {files: 'm/*.md'}}"}, "m/*.md"),
        ({"workbench.yaml": "locked: [main.j2]", "main.j2": '{% include "m/a.md" %}'}, "main.j2 is locked"),
        ({"workbench.yaml": "jinja: {roots: [m]}", "m/main.j2": '{% include "a.md" %}'}, "no include can reach"),
        ({"workbench.yaml": "a: ["}, "has an error"),
    ],
)
def test_what_cannot_follow_is_said(make_folder, files, doubt):
    assert doubt in "".join(renamed(make_folder({"m/a.md": "A", **files}), "m/a.md", "b.md")[1])


def test_the_entry_in_use_stays_in_use_under_a_name_that_ranks_lower(make_folder):
    folder = make_folder({"system_prompt.j2": "A {{ a }}", "system_prompt_long.j2": "B {{ a }}"})
    assert renamed(folder, "system_prompt.j2", "z.j2") == ({}, [])


def test_a_file_that_is_found_by_its_name_raises_a_doubt(make_folder):
    manifest = "collections: {found: {walk: {to: \"'.'\", names: [AGENTS.md]}}}\nlayers: [{text: Hi}, {value: found}]"
    folder = make_folder({"workbench.yaml": manifest, "AGENTS.md": "Rules."})
    assert "finds this file by its name" in renamed(folder, "AGENTS.md", "notes.md")[1][0]


def test_an_include_root_moves_without_touching_includes(make_folder):
    folder = make_folder({"prompts/main.j2": '{% include "a.md" %}', "prompts/a.md": "A"})
    assert renamed(folder, "prompts", "texts") == ({}, [])


@pytest.mark.parametrize("layout", ["marketplace", "cache"])
def test_plugin_trees_keep_plugin_names(plugin_tree, layout):
    folder = plugin_tree / layout
    old = next(path for path in DiskTree(folder).paths() if "plan" in path and path.endswith("current-mode.md"))
    texts, doubts = renamed(folder, old, old.replace("current-mode", "now"))
    assert texts and not doubts
    assert all("interactionmode-plan/fragments/now.md" in text for text in texts.values())


@pytest.mark.parametrize("typed", ["", "../a.md", "/tmp/a.md", "C:\\a.md", "a?.md", "nul.md", "a./b"])
def test_bad_names_are_refused(typed):
    with pytest.raises(FileError):
        typed_path(typed)


def test_a_windows_path_is_understood():
    assert typed_path(" 片段\\.\\a.md ") == "片段/a.md"
