"""The modes and slots of a workspace: inferred from its templates, then corrected by its host and manifest."""

import re
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from workbench.files.globs import clean_path
from workbench.hosts.survey import Survey
from workbench.model.project import ANYTHING_ELSE, MANIFEST, Mode, Slot, SlotType, reach
from workbench.model.values import spell_mode_value
from workbench.project.declarations import expression_uses, named_values
from workbench.templating.dialects import Dialect
from workbench.templating.outline import ANY_KEY, EACH, Include, Use
from workbench.templating.passed_uses import PassedUses
from workbench.templating.shapes import Shape, infer_shapes, sample_for, texts_of
from workbench.templating.syntax import syntax_of

if TYPE_CHECKING:
    from workbench.project.manifest.root import Manifest
    from workbench.project.manifest.value_keys import SlotSpec

_LONG_TEXT = re.compile(r"content|memory|prompt|instruction|context|notes|summary|persona|description|^message$", re.I)
_TYPE_OF_DEFAULT: dict[type, SlotType] = {bool: "switch", int: "number", float: "number", list: "list", dict: "mapping"}
_CHAT_SAMPLES: dict[str, Any] = {
    "messages": [
        {"role": "system", "content": "‹You are a careful assistant.›"},
        {"role": "user", "content": "‹When is high tide?›"},
        {"role": "assistant", "content": "‹At ten past four.›"},
        {"role": "user", "content": "‹明天呢？›"},
    ],
    "add_generation_prompt": True,
    "bos_token": "‹bos›",
    "eos_token": "‹eos›",
}


class Inputs(NamedTuple):
    modes: tuple[Mode, ...]
    slots: tuple[Slot, ...]
    shapes: dict[str, Shape]


def is_chat_template(inputs: Container[str], dialect: Dialect) -> bool:
    telling = any(name in inputs for name in ("add_generation_prompt", "bos_token", "eos_token"))
    return "messages" in inputs and (telling or syntax_of(dialect).lays_out_messages)


def find_inputs(survey: Survey, starts: list[str], dialect: Dialect, manifest: "Manifest | None") -> Inputs:
    """The inputs of the templates that `starts` can reach."""
    taken = named_values(manifest) | set(survey.aliases) | syntax_of(dialect).own_names
    direct = [*_free_uses(survey, starts), *((MANIFEST, use) for use in expression_uses(manifest))]
    direct = [(path, use) for path, use in direct if use.path[0] not in taken]
    compared = {(use.name, use.value) for _, use in direct if use.how == "equals"}
    placed = [*direct, *_passed_uses(survey, direct)]
    shapes = infer_shapes(use for _, use in placed)
    files = _files_by_name(placed)
    modes = _given_modes(survey, manifest)
    declared = manifest.slots if manifest else {}
    known = {slot.name: slot for slot in survey.slots}
    chat = is_chat_template(shapes, dialect)
    slots = {}
    for name, shape in (leaf for root in shapes for leaf in _leaves(root, shapes[root], declared)):
        if name in modes:
            continue
        own = [text for text in shape.constants("equals") if (name, text) in compared]
        choices = tuple(dict.fromkeys([*own, *_file_values(shape, survey)]))
        if len(choices) > 1 and survey.guessed and name not in declared and not chat:
            open_ended = [ANYTHING_ELSE] * _has_else(name, survey, files[name])
            modes[name] = Mode(name, tuple(dict.fromkeys([*choices, *open_ended])), inferred=True)
            continue
        choices = tuple(dict.fromkeys([*choices, *texts_of(shape), *_fitting_files(shape, survey, files[name])]))
        slot = _inferred_slot(name, shape, choices, tuple(files[name]))
        if name in known:
            slot = replace(known[name], choices=known[name].choices or choices, sample=slot.sample, files=slot.files)
        elif chat:
            slot = replace(slot, sample=_CHAT_SAMPLES.get(name, slot.sample), optional=name not in _CHAT_SAMPLES)
        slots[name] = slot
    for name, slot in known.items():
        if slot.file or name == survey.persona_slot:
            slots.setdefault(name, slot)
    for name, spec in declared.items():
        if name not in modes:
            slot = _declared_slot(slots.get(name) or known.get(name) or Slot(name), spec, name in known)
            slots[name] = _as_date(slot, shapes) if slot.type == "datetime" else slot
    if manifest:
        _add_implied_slots(manifest, slots)
    return Inputs(tuple(modes.values()), tuple(slots.values()), shapes)


def _files_by_name(placed: list[tuple[str, Use]]) -> dict[str, dict[str, None]]:
    """The files that use each dotted name, or a part of it, in order."""
    files: dict[str, dict[str, None]] = {}
    for path, use in placed:
        for depth in range(1, len(use.path) + 1):
            files.setdefault(".".join(use.path[:depth]), {})[path] = None
    return files


def _given_modes(survey: Survey, manifest: "Manifest | None") -> dict[str, Mode]:
    modes = {mode.name: mode for mode in survey.modes}
    for name, values in manifest.modes.items() if manifest else ():
        spelled = map(spell_mode_value, values)
        modes[name] = replace(modes.get(name, Mode(name, ())), values=tuple(dict.fromkeys(spelled)))
    return modes


def _free_uses(survey: Survey, starts: list[str]) -> Iterator[tuple[str, Use]]:
    """A fragment's name is no input where whatever includes the fragment has set it."""
    seen: set[tuple[str, frozenset[str]]] = set()
    pending: list[tuple[str, frozenset[str]]] = [(path, frozenset()) for path in reversed(starts)]
    while pending:
        path, bound = pending.pop()
        source = survey.sources.get(path)
        if source is None or (path, bound) in seen or len(seen) > 20 * len(survey.sources):
            continue
        seen.add((path, bound))
        outline = source.outline
        parents = {name for include in outline.includes if include.kind == "extends" for name in include.names}
        targets = survey.includes[path]
        above = [survey.sources.get(target) for target in targets if survey.names.name_of(target) in parents]
        bound = bound.union(*(parent.outline.defines for parent in above if parent))
        yield from ((path, use) for use in outline.uses if use.path[0] not in bound)
        tags_naming, names = _tags_by_name(outline.includes), survey.names.near(path)
        for target in reversed(targets):
            tags = tags_naming(names.name_of(target) or "")
            sets = [outline.defines if tag.kind == "extends" else tag.locals for tag in tags]
            pending.append((target, bound | (frozenset.intersection(*sets) if sets else frozenset())))


def _passed_uses(survey: Survey, direct: list[tuple[str, Use]]) -> Iterator[tuple[str, Use]]:
    passed = PassedUses({path: source.outline for path, source in survey.sources.items() if source}, survey.includes)
    roots = {(path, use.path[0]) for path, use in direct}
    for path in dict.fromkeys(path for path, _ in direct if survey.sources.get(path)):
        yield from ((path, use) for use in passed.of(path) if (path, use.path[0]) in roots)


def _tags_by_name(includes: Sequence[Include]) -> Callable[[str], list[Include]]:
    """Finds the tags that can load a name. A main template may have hundreds, and as many names to ask for."""
    exact: dict[str, list[Include]] = {}
    for include in includes:
        for name in include.names:
            exact.setdefault(name, []).append(include)
    patterns = [(pattern, include) for include in includes for pattern in include.patterns]
    return lambda name: [*exact.get(name, ()), *(tag for pattern, tag in patterns if fnmatchcase(name, pattern))]


def _leaves(name: str, shape: Shape, declared: Mapping[str, Any]) -> Iterator[tuple[str, Shape]]:
    """A mapping that is only ever reached by its keys is one slot for each key."""
    by_keys = shape.type == "mapping" and set(shape.uses) <= {"test", "optional"} and name not in declared
    if by_keys and not {EACH, ANY_KEY} & set(shape.parts) and all(key.isidentifier() for key in shape.parts):
        for key, part in shape.parts.items():
            yield from _leaves(f"{name}.{key}", part, declared)
    else:
        yield name, shape


def _file_values(shape: Shape, survey: Survey) -> Iterator[str]:
    for pattern in shape.constants("include"):
        before, _, after = pattern.partition("*")
        for path in sorted(survey.sources) if before or after else ():
            name = survey.names.name_of(path) or ""
            if (
                name.startswith(before)
                and name.endswith(after)
                and (value := name[len(before) : len(name) - len(after)])
            ):
                yield value


def _fitting_files(shape: Shape, survey: Survey, users: Collection[str]) -> list[str]:
    """What a slot that is a whole include name could name: fragments first, and none that leads back."""
    if "*" not in shape.constants("include"):
        return []
    named = {
        path: tuple(set(targets) - survey.maybe_included.get(path, set())) for path, targets in survey.includes.items()
    }
    fitting = {path for user in users for path in survey.maybe_included.get(user, ())}
    sound = [path for path in fitting if (source := survey.sources.get(path)) and not source.error]
    ranked = sorted(sound, key=lambda path: (bool(survey.maybe_included.get(path)), path in survey.prompts, path))
    names = survey.names.near(next(iter(users)))
    return [name for path in ranked if reach(named, [path]).isdisjoint(users) and (name := names.name_of(path))]


def _has_else(name: str, survey: Survey, files: Mapping[str, None]) -> bool:
    outlines = [source.outline for path in files if (source := survey.sources.get(path))]
    return any(
        arm.kind == "else" and any(name in outline.arms[site].names for site in arm.chain)
        for outline in outlines
        for arm in outline.arms.values()
    )


def _inferred_slot(name: str, shape: Shape, choices: tuple[str, ...], files: tuple[str, ...]) -> Slot:
    kind = cast(
        "SlotType", "multiline" if shape.type == "text" and not choices and _LONG_TEXT.search(name) else shape.type
    )
    sample = choices[0] if choices and kind == "text" else sample_for(name, shape)
    suggestions = tuple(dict.fromkeys([*choices, *shape.constants("contains")])) if kind == "text" else ()
    return Slot(
        name, kind, suggestions, sample=sample, files=files, optional="optional" in shape.uses and "." not in name
    )


def _declared_slot(slot: Slot, spec: "SlotSpec", of_host: bool) -> Slot:
    kind = spec.type or _TYPE_OF_DEFAULT.get(type(spec.default)) or slot.type
    # A name that is only ever tested looks like a switch, until the manifest gives it text.
    is_text = spec.file or spec.choices or isinstance(spec.default, str)
    if kind == "switch" and is_text and not (spec.type or of_host or isinstance(spec.default, bool)):
        kind = "text"
    default = slot.default if spec.default is None else spec.default
    return replace(
        slot,
        type=kind,
        choices=spec.choices or slot.choices,
        default=(slot.on if default else slot.off) if kind == "switch" and isinstance(default, bool) else default,
        file=clean_path(spec.file) if spec.file else slot.file,
        budget=spec.budget.budget if spec.budget else slot.budget,
        volatile=spec.volatile,
        untrusted=spec.untrusted,
        declared=True,
        description=spec.description,
    )


def _as_date(slot: Slot, shapes: dict[str, Shape]) -> Slot:
    """Also marks the slot's shape, which is what turns its text into a date."""
    shape = Shape(parts=shapes)
    for key in slot.name.split("."):
        shape = shape.parts.setdefault(key, Shape())
    shape.type = "datetime"
    return replace(slot, sample=sample_for(slot.name, shape))


def _add_implied_slots(manifest: "Manifest", slots: dict[str, Slot]) -> None:
    spoken = manifest.layers or any(scenario.message for scenario in manifest.scenarios.values())
    if spoken and "message" not in manifest.slots:
        slots["message"] = replace(slots.get("message", Slot("message")), type="multiline", volatile=True, sample=None)
    if manifest.personas and (name := manifest.personas.slot or ""):
        slots[name] = replace(slots.get(name, Slot(name)), type="multiline", sample=None)
