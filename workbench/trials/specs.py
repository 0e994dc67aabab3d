"""A trial as plain data, which the window can hold without the manifest's model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.errors import WorkbenchError, suggestion
from workbench.i18n import mark, tr
from workbench.model import choices
from workbench.model.project import MANIFEST, Project
from workbench.model.selection import Selection
from workbench.project.declarations import given_value
from workbench.project.manifest.effective import manifest_of

RECITAL_WORDS = 12
KINDS = {
    "contains": mark("Contains"),
    "lacks": mark("Lacks"),
    "matches": mark("Matches the pattern"),
    "max_chars": mark("At most, in characters"),
    "valid_json": mark("Is valid JSON"),
    "calls": mark("Calls the tool"),
    "no_recital": mark("Doesn't recite the prompt"),
}


@dataclass(frozen=True)
class Expect:
    """`kind` is a key of `KINDS`, and `value` is as the manifest gives it."""

    kind: str
    value: str | int = True

    def __str__(self) -> str:
        match self.kind:
            case "contains":
                return tr("contains “{text}”", text=self.value)
            case "lacks":
                return tr("lacks “{text}”", text=self.value)
            case "matches":
                return tr("matches {pattern}", pattern=self.value)
            case "max_chars":
                return tr("at most {count:,} characters", count=self.value)
            case "valid_json":
                return tr("is valid JSON")
            case "calls":
                return tr("calls {tool}", tool=self.value)
        return tr("doesn't recite the prompt")


@dataclass(frozen=True)
class Spec:
    name: str
    message: str = ""
    scenario: str | None = None
    persona: str | None = None
    modes: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    without: tuple[str, ...] = ()
    expect: tuple[Expect, ...] = ()
    entry: str | None = None


def specs_of(project: Project) -> tuple[Spec, ...]:
    manifest = manifest_of(project)
    if manifest is None and (broken := [f for f in project.findings if f.file == MANIFEST and f.severity == "error"]):
        raise WorkbenchError(broken[0].message, broken[0].remedy, file=MANIFEST, line=broken[0].line, rule="manifest")
    specs = []
    for trial in manifest.trials if manifest else ():
        given = [(kind, getattr(expectation, kind)) for expectation in trial.expect for kind in KINDS]
        expect = tuple(
            Expect(kind, one)
            for kind, value in given
            for one in (value if isinstance(value, tuple) else [value])
            if one is not None
        )
        settings = (trial.scenario, trial.persona, trial.modes, trial.values, trial.without)
        specs.append(Spec(trial.name, trial.message or "", *settings, expect, trial.entry))
    return tuple(specs)


def selection_for(project: Project, base: Selection, spec: Spec, persona: str | None = None) -> Selection:
    """What the trial sets beats `base`; `persona`, which is being compared, beats both."""
    chosen = base
    if spec.scenario is not None:
        _require(spec.scenario, [scenario.name for scenario in project.scenarios], mark("There is no scenario {name}."))
        chosen = replace(choices.with_scenario(project, base, spec.scenario), without=base.without)
        chosen = chosen.without_value("history").without_value("message")
    if spec.entry is not None:
        chosen = choices.with_entry(project, chosen, spec.entry)
    modes = {mode.name: mode for mode in project.modes}
    for name, value in spec.modes.items():
        _require(name, list(modes), mark("There is no mode {name}."))
        _require(value, list(modes[name].values), mark("There is no mode value {name}."))
        chosen = choices.with_mode(project, chosen, name, value)
    for name in spec.without:
        _require(name, list(project.capabilities), mark("There is no capability {name}."))
    values = {name: given_value(value) for name, value in spec.values.items()}
    chosen = chosen.with_values({**values, **({"message": spec.message} if spec.message else {})})
    return replace(
        chosen, persona=persona or spec.persona or chosen.persona, without=chosen.without | set(spec.without)
    )


def _require(name: str, known: list[str], cause: str) -> None:
    if name not in known:
        raise WorkbenchError(tr(cause, name=name), suggestion(name, known), file=MANIFEST, rule="trial")
