"""Keys and toggles in the window, against a plain previewer: `python -m tests.benchmarks window`."""

from functools import partial

from jinja2 import FunctionLoader
from jinja2.sandbox import SandboxedEnvironment
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit, QSplitter

from tests.benchmarks.figures import heading, report
from tests.benchmarks.timing import (
    KEYS,
    PAUSE_MS,
    TYPED,
    Frames,
    opened,
    pause,
    scratch_application,
    toggle_modes,
    type_keys,
)
from tests.benchmarks.workload import FRAGMENT, MAIN, make_workload
from tests.gui.driving import editor, named


def plain_previewer(window, values, file, with_editor=False):
    """Stock sandboxed Jinja2, recompiling only the edited file, and `setPlainText` in our preview's font and size.

    Without an editor, the clock starts when the new text is already in hand.
    """
    folder = window.model.folder
    texts = {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in folder.rglob("*.*")}
    loader = FunctionLoader(lambda name: (texts[name], None, lambda text=texts[name]: text is texts[name]))
    environment, plain = SandboxedEnvironment(loader=loader), QSplitter()
    models = [named(window, "preview"), *[editor(window)] * with_editor]
    view, *sources = [QPlainTextEdit(plain) for _ in models]
    for widget, like in zip((view, *sources), models, strict=True):
        widget.setFont(like.font())
        widget.setFixedSize(like.viewport().width() + like.verticalScrollBar().width(), like.height())

    def show(text):
        texts[file] = text
        view.setPlainText(environment.get_template(MAIN).render(values))

    for source in sources:
        source.setPlainText(texts[file])
        source.textChanged.connect(lambda: show(sources[0].toPlainText()))
    show(texts[file])
    plain.show()
    frames, times = Frames(view), []
    for step in range(KEYS // 3 if file == MAIN else KEYS):
        pause(PAUSE_MS)
        key = TYPED[step % len(TYPED)]
        edited = texts[file][: 20 + step] + key + texts[file][20 + step :]
        action = partial(QTest.keyClick, sources[0], key) if with_editor else partial(show, edited)
        times.append(frames.time(action, lambda: True))
    plain.close()
    return times


def measure(window):
    times = {
        "Key in the main template": type_keys(window, MAIN),
        "Key in a fragment": type_keys(window, FRAGMENT),
        "Key in a fragment, typed in the preview": type_keys(window, FRAGMENT, in_preview=True),
        "Mode toggle": toggle_modes(window),
        "Mode toggle right after a key": toggle_modes(window, KEYS // 3, after_a_key=True),
        "Enter in a fragment, which is rendered": type_keys(window, FRAGMENT, KEYS // 3, keys=[Qt.Key.Key_Return]),
    }
    window.close()
    return times


def against_plain(folder, title, scale):
    values = make_workload(folder, scale)
    window = opened(folder)
    main, fragment = (plain_previewer(window, values, file) for file in (MAIN, FRAGMENT))
    typed = plain_previewer(window, values, FRAGMENT, with_editor=True)
    window.activateWindow()
    ours = measure(window)
    heading(title)
    targets = (main, 0.15), (fragment, 1.1), (fragment, 1.1), (fragment, 2), (fragment, None), (fragment, None)
    for (name, times), (baseline, target) in zip(ours.items(), targets, strict=True):
        report(name, times, baseline, target)
    for name in list(ours)[1:4]:
        report(f"{name}, baseline with an editor", ours[name], typed)
    return ours


def main(root):
    usual = against_plain(root / "usual", "Usual size, against the plain previewer", 1)
    large = against_plain(root / "large", "Large size, against the plain previewer", 10)
    make_workload(root / "many", parts=90)
    heading("Ten times the work, against the usual size")
    for what, ours in (("bytes", large), ("files", measure(opened(root / "many")))):
        for name, times in ours.items():
            report(f"{name}, ten times the {what}", times, usual[name], 1.5 if name.startswith("Key") else 12)


if __name__ == "__main__":
    with scratch_application() as root:
        main(root)
