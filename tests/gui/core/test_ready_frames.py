"""Keys and toggles that the window shows without its worker."""

import random

import pytest
from PySide6.QtGui import QTextCursor

from tests.gui.driving import click, editor, named, preview_text, settle, type_text, wait_until
from workbench import jobs
from workbench.assembly.assemble import assemble
from workbench.files.decoding import TextFile
from workbench.gui.core.document import Document
from workbench.gui.widgets.positions import Positions, raw_text

FILES = {
    "workbench.yaml": "format: 1\nmodes:\n  mode: [ask, plan]\n",
    "main.j2": "Be of help.\n{% if mode == 'ask' %}{% include 'ask.md' %}{% else %}Make a plan.{% endif %}\nThe end.",
    "ask.md": "Answer the question.\n",
}


@pytest.fixture
def watched(open_window, tmp_path, monkeypatch):
    """A window whose `ask.md` has an unsaved edit, and the renders that it asks its worker for from now on."""
    for path, text in FILES.items():
        (tmp_path / path).write_text(text)
    window = open_window(tmp_path)
    window.model.reveal("ask.md", len("Answer "))
    type_text(editor(window), "a")
    settle(window)
    worker, renders = window.model.lanes.preview.worker, []
    run = worker.run
    monkeypatch.setattr(worker, "run", lambda job, *args: renders.append(str(job)) or run(job, *args))
    return window, renders


def is_true(window):
    model = window.model
    return vars(model.assembly) == vars(assemble(model.tree(), model.selection))


def test_words_need_no_render_and_a_tag_does(watched):
    window, renders = watched
    type_text(editor(window), "ll 潮 ")
    settle(window, background=False)
    view = named(window, "preview")
    assert preview_text(window) == "Be of help.\nAnswer all 潮 the question.\nThe end."
    assert [view.shown.exact[start:end] for start, end in view.marks.lit.ranges] == ["Answer all 潮 the question."]
    assert (renders, is_true(window)) == ([], True)
    type_text(editor(window), "{{ 6 * 7 }}")
    settle(window, background=False)
    assert "潮 42the" in preview_text(window)
    assert str(jobs.render_frame) in renders


def test_the_lines_that_a_key_keeps_are_those_of_a_fresh_layout(watched):
    window, _ = watched
    view, document, rng = named(window, "preview"), window.model.documents.open("ask.md"), random.Random(1)
    document.set_text("Answer it.\n\n# Rules\n- Be brief, {{ mode }} and " + "so on " * 14 + "\n``\ncode\n```\nDone.\n")
    compared = []

    def compare():
        shown = view.lines()
        view.repaint_all()
        compared.append(shown == view.lines())

    view.assembly_shown.connect(compare)
    for _ in range(40):
        at = rng.randrange(len(document.text))
        editor(window).select(at)
        document.replace(at, at, rng.choice(["x", " many more words ", "`", "#", "*"]))
        wait_until(lambda: not window.model.behind)
    assert compared == [True] * 40


def test_a_toggle_is_prepared_and_an_edit_drops_what_was(watched):
    window, renders = watched
    click(window, "plan")
    settle(window, background=False)
    assert (preview_text(window), renders, is_true(window)) == ("Be of help.\nMake a plan.\nThe end.", [], True)
    type_text(editor(window), "ll ")
    click(window, "ask")
    settle(window, background=False)
    assert "Answer all the" in preview_text(window)
    assert is_true(window)


def test_a_change_on_disk_drops_what_was_prepared(watched, tmp_path):
    window, _ = watched
    (tmp_path / "main.j2").write_text(FILES["main.j2"].replace("Make a plan", "Think"))
    window.model.documents.refresh()
    click(window, "plan")
    settle(window, background=False)
    assert "Think." in preview_text(window)


def test_a_document_reads_back_each_change_exactly():
    rng, document = random.Random(1), Document("a.md", TextFile("a🌊\n潮"))
    for _ in range(500):
        start, end = sorted(rng.choices(range(len(document.text) + 1), k=2))
        text = "".join(rng.choices("ab\n🌊潮\xa0\ufffd", k=rng.randrange(5)))
        steps = [
            lambda: document.cursor(start, end).insertText(text),  # noqa: B023
            lambda: document.replace_all([(0, start // 2, text), (start, end, "𠮷")]),  # noqa: B023
            lambda: QTextCursor(document.qt).deleteChar(),
            document.qt.undo,
            document.qt.redo,
        ]
        rng.choice(steps)()
        assert document.text == raw_text(document.qt)
        assert vars(document.positions) == vars(Positions(document.text))
