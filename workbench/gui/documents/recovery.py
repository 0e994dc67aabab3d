"""Offering the drafts that an earlier window left behind."""

from functools import partial

from workbench.errors import WorkbenchError
from workbench.gui.documents.keeper import keeper_of
from workbench.gui.features import lazy
from workbench.gui.model import Model
from workbench.gui.requests import Notice
from workbench.history.drafts import Draft, LeftDrafts, digest, set_aside
from workbench.i18n import tr, trn

_review = lazy("workbench.gui.documents.review:DraftsDialog")


def offer_drafts(model: Model) -> None:
    """At the start. Drafts stay where they are until the user restores or discards them."""
    model.jobs.io.run("left-drafts", keeper_of(model).box.left_behind, model.disk, done=partial(_offer, model))


def review_drafts(model: Model) -> None:
    if drafts := keeper_of(model).box.left_behind(model.disk).drafts:
        _review(model, drafts).open()
    else:
        model.notify(tr("There are no drafts to recover."))


def restore(model: Model, draft: Draft) -> None:
    """As unsaved text that can be undone. If the file has changed since, that is a conflict."""
    keeper, document = keeper_of(model), model.documents.open(draft.path)
    if document.dirty and document.text != draft.text:
        set_aside(model.folder, draft.path, document.text)
    document.set_text(draft.text)
    if document.exists and document.dirty and not document.conflict and digest(document.base.text) != draft.base:
        document.conflict = document.base
        document.state_changed.emit()
    # The old draft goes only once this window's own is on disk.
    keeper.box.keep(keeper.unsaved())
    draft.remove()
    model.reveal(draft.path, document.change.start)


def discard(model: Model, draft: Draft) -> None:
    set_aside(model.folder, draft.path, draft.text)
    draft.remove()


def _offer(model: Model, left: LeftDrafts) -> None:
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
        model.notify(Notice(text, "info", actions))


def _restore_all(model: Model) -> None:
    """Where two texts claim one file, the user chooses."""
    undecided = False
    for draft in keeper_of(model).box.left_behind(model.disk).drafts:
        try:
            if model.documents.edits().get(draft.path, draft.text) == draft.text:
                restore(model, draft)
            else:
                undecided = True
        except WorkbenchError:
            undecided = True
    if undecided:
        review_drafts(model)
