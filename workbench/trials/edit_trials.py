"""Adding, changing and removing trials in the manifest's text, and making one from an exchange."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from workbench.errors import FileError, UsageError
from workbench.files.yaml import yaml_edit
from workbench.files.yaml.loading import load_yaml
from workbench.i18n import tr
from workbench.model import choices
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import Selection, as_data
from workbench.model.user_input import check_pattern, whole_number
from workbench.providers.replies import Reply
from workbench.trials.specs import Expect, Spec
from workbench.trials.verdicts import judge

_NAME_CHARS = 48


def put_trial(text: str, spec: Spec, old: Spec | None = None) -> str:
    """Add a trial, or change only the keys in which it differs from `old`. Raises `WorkbenchError`."""
    _check(spec, [name for name in _names(text) if not (old and name == old.name)])
    record = _record(spec)
    if old is None:
        return yaml_edit.append(text, ["trials"], record, file=MANIFEST)
    index, before = _index(text, old.name), _record(old)
    for key, value in record.items():
        if before.get(key) != value:
            text = yaml_edit.set_value(text, ["trials", index, key], value, file=MANIFEST)
    for key in [key for key in before if key not in record]:
        text = yaml_edit.remove(text, ["trials", index, key], file=MANIFEST)
    return text


def free_name(text: str, name: str) -> str:
    """The name, numbered if it is taken."""
    taken = _names(text)
    return next(one for one in (name if n == 1 else f"{name} {n}" for n in count(1)) if one not in taken)


def add_trial(text: str, spec: Spec) -> str:
    return put_trial(text, replace(spec, name=free_name(text, spec.name)))


def remove_trial(text: str, name: str) -> str:
    index = _index(text, name)
    return yaml_edit.remove(text, ["trials", index] if len(_names(text)) > 1 else ["trials"], file=MANIFEST)


def expectation(kind: str, typed: str) -> Expect:
    """An expectation from a form's fields. Raises `UsageError`."""
    if kind == "valid_json" or (kind == "no_recital" and not typed.strip()):
        return Expect(kind)
    if kind in ("max_chars", "no_recital"):
        least, number = (3 if kind == "no_recital" else 0), whole_number(typed)
        if number is None or number < least:
            raise UsageError(tr("“{text}” isn't a whole number of {least} or more.", text=typed, least=least))
        return Expect(kind, number)
    if not typed.strip():
        raise UsageError(tr("An expectation is empty."), tr("Fill it in, or remove it."))
    if kind == "matches":
        check_pattern(typed)
    return Expect(kind, typed.strip() if kind == "calls" else typed)


def pinned(project: Project, selection: Selection, message: str, history: Collection[tuple[str, str]] = ()) -> Spec:
    """A trial that sets every mode as this selection does, and whatever else the user chose."""
    modes = {mode.name: value for mode in project.modes if (value := choices.mode_value(project, selection, mode))}
    values = {name: as_data(value) for name, value in selection.values.items() if name not in (*modes, "message")}
    if history:
        values["history"] = [{"role": role, "text": text} for role, text in history]
    name = " ".join(message.split())
    name = name if len(name) <= _NAME_CHARS else name[:_NAME_CHARS].rstrip() + "…"
    without = tuple(sorted(selection.without))
    return Spec(name, message, selection.scenario, selection.persona, modes, values, without, entry=selection.entry)


def with_expectations(spec: Spec, reply: Reply, prompt: str) -> Spec:
    """Expect what this reply does and any good one would: its tools, its form, no recital, and about its length."""
    likely = [Expect("calls", name) for name in dict.fromkeys(call.name for call in reply.calls) if name]
    if reply.text.lstrip().startswith(("{", "[")):
        likely.append(Expect("valid_json"))
    if reply.text.strip():
        likely += [Expect("no_recital"), Expect("max_chars", (2 * len(reply.text) // 100 + 2) * 100)]
    return replace(spec, expect=tuple(v.expect for v in judge(tuple(likely), reply, prompt) if v.held))


def _check(spec: Spec, taken: list[str]) -> None:
    if not spec.name.strip():
        raise UsageError(tr("The trial needs a name."))
    if spec.name in taken:
        raise UsageError(tr("There is already a trial named {name}.", name=spec.name), tr("Pick another name."))
    if not (spec.message.strip() or spec.scenario):
        raise UsageError(tr("A trial needs a message, or a scenario that has one"))


def _record(spec: Spec) -> dict[str, Any]:
    record = {
        "name": spec.name,
        "message": spec.message,
        "entry": spec.entry,
        "scenario": spec.scenario,
        "persona": spec.persona,
        "modes": dict(spec.modes),
        "values": dict(spec.values),
        "without": list(spec.without),
        "expect": [{expect.kind: expect.value} for expect in spec.expect],
    }
    return {key: value for key, value in record.items() if value}


def _names(text: str) -> list[str]:
    data = load_yaml(text, MANIFEST)
    trials = data.get("trials") if isinstance(data, Mapping) else None
    return [str(t.get("name")) if isinstance(t, Mapping) else "" for t in trials] if isinstance(trials, list) else []


def _index(text: str, name: str) -> int:
    names = _names(text)
    if name not in names:
        cause = tr("The trial “{name}” is no longer in the manifest.", name=name)
        raise FileError(cause, tr("Add it again."), file=MANIFEST)
    return names.index(name)
