import pytest

from tests.gui.driving import settle, wait_until


@pytest.fixture
def personas(open_window):
    """`personas(folder)` returns the window and its settled Personas view."""

    def open_(folder, path=None, background=True):
        window = open_window(folder, background=False)
        view = window.show_view("personas")
        if path:
            view.choose(path)
        settle(window, background)
        wait_until(lambda: all(form.complete for form in view.pane.forms))
        return window, view

    return open_
