"""How the items of each collection fared in one render, and what the budgets cut."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from workbench.files.entry_names import host_named_by
from workbench.i18n import tr
from workbench.model.assembly import Assembly, Candidate, Layer


class Standing(NamedTuple):
    """`layer` is the id of the layer that holds its text, if one does. `share` is its part of the best score."""

    name: str
    chosen: bool
    details: tuple[str, ...]
    file: str = ""
    layer: str = ""
    score: str = ""
    share: float = 0
    cut: bool = False


@dataclass(frozen=True)
class Contest:
    title: str
    summary: str
    standings: tuple[Standing, ...]


def contests(assembly: Assembly) -> tuple[Contest, ...]:
    """Collections that score their items come first, and the cuts last."""
    items = [layer for layer in assembly.layers if layer.kind == "item" and layer.included]
    found = [(name, list(run)) for name, run in groupby(assembly.candidates, lambda candidate: candidate.collection)]
    found.sort(key=lambda pair: pair[1][0].score is None)
    result = [_contest(name, candidates, items) for name, candidates in found]
    cuts = tuple(
        Standing(layer.name, True, (layer.note,), layer.file or layer.origin, layer.id, cut=True)
        for layer in cut_layers(assembly)
    )
    return (*result, *([Contest(tr("Cut by a budget"), str(len(cuts)), cuts)] if cuts else []))


def cut_layers(assembly: Assembly) -> list[Layer]:
    """A note may also tell of an override or a snapshot."""
    if host_named_by(assembly.entry):
        cut = {omission.file for omission in assembly.omissions if omission.kind == "cut"}
        return [layer for layer in assembly.layers if layer.included and layer.file and layer.file in cut]
    others = {tr("from the snapshot")} | {layer.reason for layer in assembly.layers if ":original" in layer.id}
    return [layer for layer in assembly.layers if layer.included and layer.note and layer.note not in others]


def _contest(name: str, candidates: list[Candidate], items: list[Layer]) -> Contest:
    best = max(candidate.score or 0 for candidate in candidates)
    layers = {(layer.name, layer.file): layer.id for layer in reversed(items)}
    standings = tuple(
        Standing(
            candidate.name,
            candidate.chosen,
            tuple(filter(None, (_terms(candidate), candidate.reason and tr("Out: {reason}", reason=candidate.reason)))),
            candidate.file,
            layers.get((candidate.name, candidate.file), "") if candidate.chosen else "",
            "" if candidate.score is None else f"{candidate.score:g}",
            max(0, candidate.score or 0) / best if best > 0 else 0,
        )
        for candidate in sorted(candidates, key=lambda candidate: not candidate.chosen)
    )
    chosen = sum(candidate.chosen for candidate in candidates)
    return Contest(name, tr("{chosen} of {total} chosen", chosen=chosen, total=len(candidates)), standings)


def _terms(candidate: Candidate) -> str:
    return ", ".join(f"{term} {points:+g}" for term, points in candidate.terms)
