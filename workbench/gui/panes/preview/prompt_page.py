"""The Prompt tab: the whole request, and whether it can be trusted."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.editing.request_text import Spot
from workbench.editing.source_places import printed_at
from workbench.gui.core.window_model import Model
from workbench.gui.panes.preview.document_actions import DocumentActions
from workbench.gui.panes.preview.prompt_finder import PromptFindBar
from workbench.gui.panes.preview.selection_count import SelectionCount
from workbench.gui.panes.preview.traced_view import TracedText
from workbench.gui.panes.preview.typing_keys import Typing
from workbench.gui.panes.preview.unrendered_banner import UnrenderedBanner
from workbench.gui.services.assumption_notice import show_assumptions
from workbench.gui.services.outline import Outline
from workbench.gui.widgets.banner import Banner
from workbench.gui.widgets.buttons import Handler
from workbench.gui.widgets.styling import column
from workbench.gui.widgets.timers import timer
from workbench.i18n import tr, trn
from workbench.model.assembly import Assembly
from workbench.model.choices import describe

FOLLOW_MS = 120
SLOW_MS = 700
NAMED_SAMPLES = 3


class PromptPage(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._shown: Assembly | None = None
        self.view = TracedText(model)
        self.view.setObjectName("preview")
        self.clicks = DocumentActions(model, self.view)
        self.typing = Typing(model, self.view)
        self.selected = SelectionCount(model, self.view)
        self.find_bar = PromptFindBar(model, self.view)
        self.stale = Banner(narrow=True)
        self.stale.setObjectName("stale")
        self.samples = Banner(narrow=True, closable=True)
        self.samples.setObjectName("samples")
        self.cut = Banner(narrow=True)
        self.assumed = Banner(narrow=True)
        self.assumed.setObjectName("assumed")
        box = column(
            self, self.find_bar, self.assumed, self.stale, self.cut, self.view, self.samples, self.typing.strip
        )
        box.insertWidget(1, UnrenderedBanner(model))
        box.setStretchFactor(self.view, 1)
        self.setFocusProxy(self.view)

        self._follow = timer(self, FOLLOW_MS, self.view.scroll_to_lit)
        self._slow = timer(self, SLOW_MS, self._say_slow)
        self.samples.dismissed.connect(partial(model.state.set, "samples_noticed", True))
        self.view.patched.connect(self._show_cut)
        self._scrolled = timer(self, FOLLOW_MS, self._report_place)
        self.view.caret_moved.connect(self._report_caret)
        self.view.verticalScrollBar().valueChanged.connect(lambda: self._scrolled.start())
        model.service(Outline).jump_requested.connect(self._jump)
        model.rendered.connect(self._rendered)
        model.assembly_changed.connect(self._catch_up)
        model.counts_changed.connect(self._caption_marks)
        model.highlight_changed.connect(self._relight)
        model.tree_changed.connect(self._await)
        model.selection_changed.connect(self._await)
        self._await()

    def showEvent(self, event: QShowEvent) -> None:
        # Several views hold a preview, and the command goes to the one in sight.
        self._model.commands.bind("preview.find", self.find_bar.open)
        if self._model.ready:
            self._catch_up()

    def scroll_to_source(self, file: str, offset: int | None = None) -> bool:
        """Bring into view where a character of a file, or else its first, is printed. False if it isn't."""
        at = printed_at(self.view.request, file, offset)
        if at is not None:
            self.view.folds.uncover(at)
            self.view.scroll_to(at)
        return at is not None

    def select_source(self, file: str, offset: int | None, end: int | None) -> bool:
        """As `scroll_to_source`, and select the text. False too if the text on show is out of date."""
        if self._shown is not self._model.assembly:
            self._show_prompt()
        request = self.view.request
        start = None if self._model.stale else printed_at(request, file, offset)
        if start is not None:
            last = printed_at(request, file, end - 1) if end and end != offset else None
            self.view.jump_to(start, last + 1 if last is not None and last >= start else None)
        return start is not None

    def _await(self) -> None:
        # Typing never scrolls the preview.
        self._follow.stop()
        if not self._slow.isActive():
            self._slow.start()

    def _say_slow(self) -> None:
        if self._model.lanes.preview.busy():
            waiting = tr("Still rendering. The text below is from before your last change.")
            self.stale.show_message(waiting if self.view.shown.exact else tr("Reading the folder…"), "info")
            self.view.marks.stale = True
            self.view.repaint_all()

    def _rendered(self) -> None:
        self._slow.stop()
        if self.isVisible():
            self._show_prompt()

    def _report_caret(self) -> None:
        self._model.service(Outline).move_to(self.view.caret())

    def _report_place(self) -> None:
        (top, bottom), caret = self.view.visible_range(), self.view.selected_range()[0]
        if self.isVisible():
            self._model.service(Outline).move_to(self.view.request.spot(caret if top <= caret <= bottom else top))

    def _jump(self, spot: Spot, focus: bool) -> None:
        if self.isVisible():
            self._follow.stop()
            self.view.jump_to(self.view.request.offset(spot), to_top=True)
            if focus:
                self.view.setFocus()

    def _show_prompt(self) -> None:
        self._shown, good = self._model.assembly, self._model.good
        self.view.styling.mark_tags_of(self._model.project.dialect_of(good.entry) if good.unrendered else None)
        self.view.show_assembly(good)
        self._caption_marks()
        self.find_bar.refresh()
        self._show_error()
        self._show_assumed()

    def _catch_up(self) -> None:
        model = self._model
        if self._shown is not model.assembly:
            self._show_prompt()
        if not model.behind:
            self.view.relight()
        self._show_samples()

    def _show_cut(self) -> None:
        if self.view.shown.cut and not self.view.growing:
            size = self.view.shown.size
            text = tr("Only the first {count:,} characters are shown. Copy and export have them all.", count=size)
            self.cut.show_message(text, "warning")
        else:
            self.cut.hide()

    def _show_error(self) -> None:
        model = self._model
        error = model.assembly.error
        if error is None:
            self.stale.hide()
            return
        actions: list[tuple[str, Handler]] = []
        if error.file and model.tree().exists(error.file):
            place = replace(error, file=model.project.label(error.file)).place
            actions.append((tr("Go to {place}", place=place), partial(model.reveal_finding, error, select=False)))
        if not model.chosen.samples and error.rule in ("undefined", "unknown-filter"):
            actions.append((tr("Use sample values"), model.commands.action("samples").trigger))
        cause = f"{error.message} {error.remedy}".strip() if actions else str(error)
        self.stale.show_message("\n".join(filter(None, (cause, self._what_is_shown()))), "error", actions)

    def _show_assumed(self) -> None:
        show_assumptions(self.assumed, self._model)

    def _what_is_shown(self) -> str:
        model = self._model
        if not self.view.shown.exact:
            return ""
        if model.good_selection == model.selection:
            return tr("Stale: this is the last text that rendered.")
        old, new = (describe(model.project, selection) for selection in (model.good_selection, model.selection))
        if old and new and old != new:
            return tr("Stale: this is the last text of {old}, not of {new}.", old=old, new=new)
        return tr("Stale: this text is from before you changed the values or the entry.")

    def _show_samples(self) -> None:
        model = self._model
        names = model.good.samples
        if not names or model.state.get("samples_noticed", False):
            self.samples.hide()
            return
        listed = ", ".join(names[:NAMED_SAMPLES])
        if len(names) > NAMED_SAMPLES:
            listed += ", …"
        text = trn(
            "{n} sample value stands in: {names}", "{n} sample values stand in: {names}", len(names), names=listed
        )
        edit = (tr("Edit in Slots"), model.commands.action("slots.focus").trigger)
        self.samples.show_message(text, "info", [edit, (tr("Turn off"), model.commands.action("samples").trigger)])

    def _captions(self) -> list[str]:
        count, tally = len(self._model.good.boundaries), self._model.tally
        if tally and len(tally.above) == count:
            return [tr("Cache boundary · {count:,} tokens above", count=above) for above in tally.above]
        return [tr("Cache boundary")] * count

    def _caption_marks(self) -> None:
        boundaries = dict(zip(self._model.good.boundaries, self._captions(), strict=False))
        marks, tally = self.view.marks, self._model.tally
        tokens = tally.counts.each_message if tally else ()
        tokens = tokens if len(tokens) == len(self._model.good.messages) else ()
        if (boundaries, tokens) != (marks.boundaries, marks.tokens):
            marks.boundaries, marks.tokens = boundaries, tokens
            self.view.repaint_marks()

    def _relight(self) -> None:
        model = self._model
        # The render that is on its way does the lighting.
        if model.behind:
            return
        self.view.relight()
        if model.highlight.layer:
            self.view.scroll_to_lit()
        elif model.settings.get("follow_cursor", True):
            self._follow.start()
