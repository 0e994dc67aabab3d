"""How the document looks to someone who only reads it."""

from dataclasses import replace

from PySide6.QtWidgets import QTabBar, QTreeWidget

from tests.gui.driving import named, settle, shown, type_text, wait_until
from workbench.gui import theme
from workbench.gui.views.why.answer_view import AnswerView
from workbench.gui.widgets.buttons import LinkButton
from workbench.why.answers import Question

LONG = "word " * 60


def rows_of(view, words):
    view.lines()
    layout = view.document().find(words).block().layout()
    return [layout.lineAt(number) for number in range(layout.lineCount())]


def test_a_list_items_later_rows_start_under_its_first_word_also_after_a_key(open_window, make_folder):
    window = open_window(make_folder({"system.md": f"Plain {LONG}\n12. Item {LONG}"}), background=False)
    view = named(window, "preview")
    view.set_caret((0, len(view.request.text)))
    for _ in range(2):
        first, *later = rows_of(view, "Item")
        assert {row.x() for row in later} == {first.cursorToX(len("12. "))[0]}
        assert len({row.x() for row in rows_of(view, "Plain")}) == 1
        type_text(view, "x")
        settle(window, background=False)


def test_approximate_text_is_underlined(open_window, make_folder):
    window = open_window(make_folder({"system.md": "Perhaps this."}), background=False)
    view = named(window, "preview")
    view.set_caret((0, 0))
    row = view.cursorRect().adjusted(4, 0, 60, 1)
    certain = view.viewport().grab(row).toImage()
    layers = tuple(layer._replace(approximate=True) for layer in view.assembly.layers)
    view.show_assembly(replace(view.assembly, layers=layers))
    doubtful = view.viewport().grab(row).toImage()
    changed = {y for y in range(certain.height()) for x in range(50) if certain.pixel(x, y) != doubtful.pixel(x, y)}
    assert changed
    assert min(changed) > certain.height() * 0.7


def test_the_tags_of_a_syntax_that_isnt_rendered_are_marked_in_place(open_window, make_folder):
    window = open_window(make_folder({"system_prompt.txt": "You are <%= name %>, an assistant."}))
    view = named(window, "preview")
    view.lines()
    grounds = [view.document().find(words).charFormat().background().color() for words in ("name", "assistant")]
    assert [ground == theme.colour("warning_bg") for ground in grounds] == [True, False]


def test_search_shows_no_tag_while_only_the_prompt_is_shown(open_window, make_folder):
    window = open_window(make_folder({"system.j2": "Hi {{ tide_name }}, the tide{% if late %} turns{% endif %}."}))
    window.model.commands.trigger("layout.prompt")
    window.model.commands.trigger("edit.search")
    type_text(named(window, "Search the folder").focusProxy() or named(window, "Search the folder"), "tide")
    results = named(window, "Search results", QTreeWidget)

    def rows():
        group = results.topLevelItem(0)
        return [group.child(number).text(0) for number in range(group.childCount())] if group else []

    assert wait_until(rows) == ["1: …, the tide… turns…."]
    window.model.commands.trigger("layout.both")
    wait_until(lambda: len(rows()) == 2)


def test_tabs_make_room_for_a_count_that_grew_while_they_were_hidden(open_window, make_folder):
    window = open_window(make_folder({"system.md": "Hi"}))
    window.model.commands.trigger("layout.prompt")
    settle(window)
    window.model.show("personas")
    settle(window)
    window.model.set_badge("tools", "1000")
    window.model.show("compose")
    settle(window)
    tabs = named(window, "Preview", QTabBar)
    assert tabs.width() >= tabs.sizeHint().width()


def test_whys_links_are_whole_in_a_narrow_pane(open_window, make_folder):
    part = "the-rules-that-hold-in-every-mode-but-planning.md"
    window = open_window(
        make_folder(
            {"system-prompt-of-the-harbour.j2": f"{{% if late %}}{{% include '{part}' %}}{{% endif %}}", part: "Hi"}
        )
    )
    window.resize(1100, 640)
    window.model.show("why", Question(file=part))
    settle(window)
    answer = shown(window, AnswerView)[0]
    for link in wait_until(lambda: shown(answer, LinkButton)):
        assert link.width() >= link.sizeHint().width()
        assert link.geometry().right() <= answer.visibleRegion().boundingRect().right()
