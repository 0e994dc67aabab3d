"""What Compare says where it has no changes to show: why not, and where there are some."""

from collections.abc import Callable, Iterator
from functools import partial

from workbench.diff.case_diff import CombinationDiff
from workbench.diff.text_diff import NEW, OLD
from workbench.diff.tree_diff import Comparison
from workbench.gui.views.compare.combinations_pane import CombinationsPane
from workbench.gui.views.compare.compare_state import CompareState
from workbench.gui.views.compare.side_head import SideHead
from workbench.gui.widgets.buttons import Handler
from workbench.gui.widgets.empty import EmptyState
from workbench.i18n import tr, trn


class NoChanges(EmptyState):
    def __init__(
        self,
        state: CompareState,
        combinations: CombinationsPane,
        heads: tuple[SideHead, SideHead],
        show_kind: Callable[[str], None],
        show_combination: Callable[[CombinationDiff], None],
    ) -> None:
        super().__init__(tr("Comparing…"))
        self._state, self._combinations, self._heads = state, combinations, heads
        self._show_kind, self._show_combination = show_kind, show_combination

    def explain(self, kind: str) -> None:
        """`kind` is what is being compared, such as `source`."""
        state, listed = self._state, self._combinations
        if state.error:
            sources = [(tr("Source files"), partial(self._show_kind, "source"))]
            has_sources = state.result and kind != "source"
            self.set_content(tr("These can't be compared"), str(state.error), sources if has_sources else ())
        elif state.result and kind == "all" and listed.error:
            self.set_content(tr("These can't be compared"), str(listed.error), ())
        elif state.result:
            self._explain_result(kind, state.result)

    def _explain_result(self, kind: str, result: Comparison) -> None:
        listed, render, elsewhere = self._combinations, result.render, list(self._elsewhere(kind, result))
        if kind != "source" and (error := render.old.error or render.new.error):
            name = self._heads[OLD if render.old.error else NEW].tree.title
            self.set_content(tr("“{name}” doesn't render", name=name), str(error), elsewhere)
        elif kind == "all" and (listed.busy or listed.found.changed):
            errors = (each.render.new.error or each.render.old.error for each in listed.changed)
            title = tr("Comparing…") if listed.busy else tr("Some changes can't be shown here")
            self.set_content(title, str(next(filter(None, errors), "")), elsewhere)
        elif elsewhere:
            titles = {
                "all": tr("No prompt changes"),
                "source": tr("The source files are the same"),
                "tools": tr("The tools are the same"),
            }
            if self._state.file:
                titles["source"] = tr("This file is the same on both sides")
            self.set_content(titles.get(kind, tr("This prompt is the same on both sides")), "", elsewhere)
        else:
            advice = tr("A version is kept at every save. Edit a file, or pick another version or combination above.")
            folder = (tr("Compare with another folder…"), self._heads[OLD].tree.ask_folder)
            self.set_content(tr("No differences"), advice, [folder])

    def _elsewhere(self, kind: str, result: Comparison) -> Iterator[tuple[str, Handler]]:
        render, files = result.render, [section for section in result.files if section.differs]
        if kind != "rendered" and render.text_changed:
            yield tr("Show the rendered changes"), partial(self._show_kind, "rendered")
        if kind != "tools" and render.tools_changed and render.tools:
            yield tr("Show the tools"), partial(self._show_kind, "tools")
        if kind == "rendered" and not render.changed and (changed := self._combinations.changed):
            name = changed[0].label.replace(" / ", " · ")
            yield tr("Show {name}", name=name), partial(self._show_combination, changed[0])
        if kind != "all" and self._combinations.found.account.sections():
            yield tr("Show all changes"), partial(self._show_kind, "all")
        if kind != "source" and files:
            yield trn("Show {n} changed file", "Show {n} changed files", len(files)), partial(self._show_kind, "source")
