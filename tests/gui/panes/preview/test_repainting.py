"""Only what changed is repainted, so the screen has to equal a picture painted afresh."""

import pytest

from tests.gui.driving import button, editor, named, settle, type_text

FILES = {
    "main.j2": 'One {{ name }} line.\n\n{% if tone == "warm" %}{% include "warm.md" %}{% endif %}\n- **Last**\nEnd.',
    "warm.md": "Be warm.\nAnd brief.\n",
    "workbench.yaml": "format: 1\nmodes:\n  tone: [warm, dry]\nslots:\n  name: {default: Tern}\n",
}


def assert_screen_is_fresh(window):
    settle(window)
    screen = window.screen().grabWindow(window.winId()).toImage()
    for view in (named(window, "preview"), named(window, "layers")):
        area = view.rect().translated(view.mapTo(window, view.rect().topLeft()))
        assert screen.copy(area) == window.grab(area).toImage().convertToFormat(screen.format())


@pytest.mark.parametrize("typed", ["x", "\n", "{{ name }}", "a long run of words " * 5])
def test_partial_repaints_leave_nothing_behind(open_window, make_folder, typed):
    window = open_window(make_folder(FILES))
    for file, offset in (("main.j2", 2), ("warm.md", 12), ("warm.md", 3)):
        window.model.reveal(file, offset)
        assert_screen_is_fresh(window)
    type_text(editor(window), typed)
    assert_screen_is_fresh(window)
    button(window, "dry").click()
    assert_screen_is_fresh(window)
