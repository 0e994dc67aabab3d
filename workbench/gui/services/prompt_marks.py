"""Marking a file as a prompt, or as none, in the manifest."""

from workbench.gui.core.window_model import Model
from workbench.i18n import tr
from workbench.model.project import MANIFEST


def title(model: Model, path: str) -> str:
    return tr("Mark as not a prompt") if path in model.project.prompts else tr("Mark as a prompt")


def can_toggle(model: Model, path: str) -> bool:
    return path not in ("", MANIFEST, *model.project.fixed_prompts) and not model.disk.is_private(path)


def toggle(model: Model, path: str) -> None:
    from workbench.project.manifest.edit_prompts import with_mark  # the first preview needs no YAML

    is_prompt = path not in model.project.prompts
    if not model.edit_manifest(lambda text: with_mark(text, model.project, path, is_prompt)):
        return
    if is_prompt:
        model.notify(tr("workbench.yaml now lists {file} as a prompt. Checks and diffs cover it.", file=path))
    else:
        model.notify(tr("workbench.yaml now says that {file} is not a prompt.", file=path))
