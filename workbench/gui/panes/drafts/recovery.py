"""Offering the drafts that an earlier window left behind."""

from functools import partial

from workbench.deferred import Deferred
from workbench.errors import WorkbenchError
from workbench.gui.core.window_model import Model
from workbench.gui.panes.drafts.keeper import Keeper
from workbench.gui.widgets.banner import Banner
from workbench.history.drafts import Draft, LeftDrafts, digest, set_aside
from workbench.i18n import tr, trn

_review = Deferred("workbench.gui.panes.drafts.drafts_dialog.DraftsDialog")


class DraftsBanner(Banner):
    """Drafts stay where they are, and are offered at each start, until the user restores or discards them."""

    def __init__(self, model: Model) -> None:
        super().__init__(closable=True, narrow=True)
        self._model, self._keeper = model, model.service(Keeper)
        model.started.connect(self._start)
        self._keeper.draft_settled.connect(self._look)

    def _start(self) -> None:
        from workbench.gui.services.recorder import Recorder  # the first preview needs no history

        self._model.service(Recorder).reattached.connect(self._look)
        self._look()

    def _look(self) -> None:
        self.hide()
        self._model.lanes.io.run(self, self._keeper.box.left_behind, self._model.disk, done=self._offer, owner=self)

    def _offer(self, left: LeftDrafts) -> None:
        model = self._model
        for error in left.errors[:1]:
            model.report(error)
        if paths := list(dict.fromkeys(draft.path for draft in left.drafts)):
            text = trn(
                "Unsaved edits to {n} file were kept from last time: {files}",
                "Unsaved edits to {n} files were kept from last time: {files}",
                len(paths),
                files=", ".join(map(model.project.label, paths[:4])) + ", …" * (len(paths) > 4),
            )
            actions = (tr("Restore"), partial(_restore_all, model)), (tr("Review…"), partial(review_drafts, model))
            self.show_message(text, "warning", actions)


def review_drafts(model: Model) -> None:
    if drafts := model.service(Keeper).box.left_behind(model.disk).drafts:
        _review(model, drafts).open()
    else:
        model.notify(tr("There are no drafts to recover."))


def restore(model: Model, draft: Draft) -> None:
    """As unsaved text that can be undone. If the file has changed since, that is a conflict."""
    keeper, document = model.service(Keeper), model.documents.open(draft.path)
    if document.dirty and document.text != draft.text:
        set_aside(model.folder, draft.path, document.text)
    document.set_text(draft.text)
    if document.exists and document.dirty and not document.conflict and digest(document.base.text) != draft.base:
        document.conflict = document.base
        document.state_changed.emit()
    # The old draft goes only once this window's own is on disk.
    keeper.box.keep(keeper.unsaved())
    draft.remove()
    keeper.draft_settled.emit()
    model.reveal(draft.path, document.change.start)


def discard(model: Model, draft: Draft) -> None:
    set_aside(model.folder, draft.path, draft.text)
    draft.remove()
    model.service(Keeper).draft_settled.emit()


def _restore_all(model: Model) -> None:
    """Where two texts claim one file, the user chooses."""
    undecided = False
    for draft in model.service(Keeper).box.left_behind(model.disk).drafts:
        try:
            if model.documents.edits().get(draft.path, draft.text) == draft.text:
                restore(model, draft)
            else:
                undecided = True
        except WorkbenchError:
            undecided = True
    if undecided:
        review_drafts(model)
