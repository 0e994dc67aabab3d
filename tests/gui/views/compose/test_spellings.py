"""Values that YAML would take for switches keep their spelling in the window."""

from tests.gui.driving import click, preview_text, settle


def test_the_toggles_read_on_and_off(open_window, make_folder):
    window = open_window(make_folder({"workbench.yaml": "modes:\n  web: [on, off]\n", "main.j2": "Web: {{ web }}"}))
    assert preview_text(window) == "Web: on"
    for value in ("off", "on"):
        click(window, value)
        settle(window)
        assert preview_text(window) == f"Web: {value}"
