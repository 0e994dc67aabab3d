"""Random selections of a folder, and matching in this process."""

from dataclasses import replace

from workbench.assembly.assemble import assemble
from workbench.captures.matching import match_capture
from workbench.captures.outcome import Match
from workbench.captures.reading import capture_from
from workbench.model.choices import with_entry, with_persona
from workbench.model.selection import Selection
from workbench.project.discovery import discover
from workbench.templating.outline import ANY_KEY, EACH
from workbench.templating.shapes import Shape, texts_of

WORDS = "harbour tide ledger 潮汐 表格 north quay Tern 42 rope 渡轮 lantern".split()  # noqa: SIM905


def match(tree, capture, given=None, folder=None):
    steps = match_capture(tree, capture_from(capture), given or Selection(), folder)
    return [step for step in steps if isinstance(step, Match)][-1]


def words(dice, lines=1):
    return "\n".join(" ".join(dice.choices(WORDS, k=dice.randint(1, 5))) for _ in range(lines))


def random_value(dice, shape, kind=None):
    match kind or shape.type:
        case "switch":
            return dice.random() < 0.5
        case "number":
            return dice.randint(1, 40)
        case "datetime":
            return f"20{dice.randint(24, 35)}-0{dice.randint(1, 9)}-1{dice.randint(0, 9)}T{dice.randint(10, 23)}:05:00"
        case "list":
            item = shape.parts.get(EACH) or shape.parts.get(ANY_KEY) or Shape()
            count = shape.uses["unpack"][0] if "unpack" in shape.uses else dice.randint(0, 4)
            return [random_value(dice, item) for _ in range(count)]
        case "mapping":
            named = {key: part for key, part in shape.parts.items() if key not in (EACH, ANY_KEY)}
            kept = {key: part for key, part in named.items() if "test" not in part.uses or dice.random() < 0.6}
            keys = dice.sample(WORDS, dice.randint(0, 3)) if ANY_KEY in shape.parts or not named else []
            kept.update(dict.fromkeys(keys, shape.parts.get(ANY_KEY, Shape())))
            return {key: random_value(dice, part) for key, part in kept.items()}
        case "multiline":
            return words(dice, dice.randint(1, 3))
    return dice.choice([*texts_of(shape), words(dice)])


def random_selection(dice, tree):
    project = discover(tree, Selection())
    selection = with_entry(project, Selection(), dice.choice(project.prompts or project.entries))
    project = discover(tree, selection)
    if project.scenarios and dice.random() < 0.6:
        selection = replace(selection, scenario=dice.choice(project.scenarios).name)
    if project.personas and project.persona_slot and dice.random() < 0.6:
        selection = with_persona(project, selection, dice.choice(project.personas))
    values = {mode.name: dice.choice(mode.values) for mode in project.modes if mode.name != project.entry_mode}
    for slot in project.slots:
        if slot.name not in ("message", "cwd", project.persona_slot) and not slot.ignored and dice.random() < 0.7:
            shape = Shape(parts=dict(project.shapes))
            for key in slot.name.split("."):
                shape = shape.parts.get(key, Shape())
            if slot.type == "switch":
                values[slot.name] = dice.choice((slot.on, slot.off))
            else:
                values[slot.name] = dice.choice(slot.choices) if slot.choices else random_value(dice, shape, slot.type)
    without = frozenset(name for name in project.capabilities if dice.random() < 0.2)
    return replace(selection.with_values(values), without=without)


def random_renders(dice, tree, count):
    """A random selection may lack what a template needs. Those are drawn again."""
    renders = (assemble(tree, random_selection(dice, tree)) for _ in range(count * 10))
    return (
        assembly for _, assembly in zip(range(count), filter(lambda each: each.text.strip(), renders), strict=False)
    )


def rendered_again(tree, found):
    """From what a Match tells its reader, not from its selection."""
    values = {**found.modes, **found.values}
    return assemble(tree, Selection(found.entry, values, persona=found.persona, without=frozenset(found.without)))
