"""Hints on a persona's wording and size, each with a remedy that is written in the persona's own language."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

from workbench.assembly.budgets import measure
from workbench.errors import WorkbenchError
from workbench.files.headers import body_start, data_format
from workbench.files.lines import line_at
from workbench.files.text_changes import change_between
from workbench.files.tree import Tree
from workbench.files.yaml import yaml_edit
from workbench.files.yaml.loading import load_yaml
from workbench.findings import Finding, apply_edits
from workbench.i18n import tr
from workbench.model.project import MANIFEST, Project
from workbench.personas.card_edits import section_level
from workbench.personas.persona_parser import parse
from workbench.personas.row_edits import add_row, heading_gap
from workbench.personas.skill_limits import rewriting
from workbench.project.manifest.effective import manifest_of
from workbench.tokens import DEFAULT_TOKENIZER

_DIRECT = re.compile(
    r"\b(?:(?:be|are|stay|sound|is) (?:\w+ly |very |always )?(?:direct|confident|decisive|assertive)|blunt(?:ly)?"
    r"|directness|direct(?:,| and)|and direct\.|(?:answer|speak|say it|reply) (?:directly|straight)|opinionated"
    r"|strong opinions|(?:no|never|don't|do not|without|avoid) (?:hedg|caveat|disclaimer|qualifier)\w*"
    r"|conclusion first|straight to the point|brutally honest)"
    r"|直截了当|直言不讳|开门见山|直来直去|一针见血|斩钉截铁|果断|不绕弯子?|不要?含糊|不要?模棱两可|结论先行|先[说给]出?结论"
    r"|直接(?:给出?(?:结论|答案|判断)|回答|了当)|(?:说话|语气|风格|表达)[要：:]?\s*直接",
    re.IGNORECASE,
)
_UNSURE = re.compile(
    r"\b(?:unsure|uncertain|not (?:sure|certain)|(?:aren't|isn't) (?:sure|certain)|in doubt|(?:don't|do not) know"
    r"|(?:don't|do not|never) (?:guess|make (?:\w+ )?up|invent|fabricate)|can(?:'t|not) (?:tell|verify))"
    r"|不确定|拿不准|不知道|没有?把握|不清楚|无法确[认定]|存疑|不要?(?:猜测|编造|臆测|瞎猜)",
    re.IGNORECASE,
)
_ACTED = re.compile(
    r"\b(?:recit(?:e|ing)|embody|(?:stay|remain|keep) in character|break character|show,? (?:don't|do not|not) tell"
    r"|(?:don't|do not|never) (?:quote|repeat|mention|describe|announce) (?:this|these|your) "
    r"(?:persona|description|instructions|character|personality|traits))"
    r"|(?:不要?|别|勿|禁止|而非|而不是)(?:复述|背诵|照搬|照念)|用行动体现|保持角色|不要?跳出角色",
    re.IGNORECASE,
)
_BOUNDARIES = re.compile(r"boundar|limits|guardrail|边界|界限|底线", re.IGNORECASE)
_RULES = re.compile(r"rules|constraint|principle|规则|原则|约束", re.IGNORECASE)
_WORDING = {
    "en": {
        "title": "Boundaries",
        "unsure": "When you are unsure, say so plainly, and say what would settle it. Don't guess to sound confident.",
        "recite": "Show this character through your work. Don't recite or quote this description.",
    },
    "zh": {
        "title": "边界",
        "unsure": "不确定时如实说明，并指出怎样才能确认；不要为了显得肯定而猜测。",
        "recite": "用行动体现这些特点，不要复述或引用这份设定。",
    },
}


def persona_findings(
    tree: Tree, project: Project, path: str, tokenizer: str = DEFAULT_TOKENIZER, prompt: str = ""
) -> list[Finding]:
    """`prompt` is the text that the persona stands in, if that is known: what it says needn't be said again."""
    text = tree.text(path) or ""
    advice = list(wording_findings(path, text, prompt))
    for index, finding in enumerate(advice):
        # The fix adds a line of Markdown, which would break a data file or overrun a budget.
        longer = apply_edits(text, finding.fix.edits) if finding.fix else text
        if data_format(path) or any(_budget_findings(tree, project, path, longer, tokenizer)):
            advice[index] = replace(finding, fix=None)
    return [*advice, *_budget_findings(tree, project, path, text, tokenizer)]


def wording_findings(path: str, text: str, prompt: str = "") -> Iterator[Finding]:
    start = body_start(text)
    said = (text[start:] + "\n" + prompt).replace("’", "'")
    # An identity file lists facts. How to behave is the business of the file beside it.
    if not text[start:].strip() or PurePosixPath(path).name.upper().startswith("IDENTITY."):
        return
    if (direct := _DIRECT.search(text.replace("’", "'"), start)) and not _UNSURE.search(said):
        yield Finding(
            "persona-unsure",
            "hint",
            tr("Asks for directness, and nothing says what to do when unsure."),
            tr("A model that must sound certain guesses. Add a boundary for when it doesn't know."),
            path,
            line_at(text, direct.start()),
            *direct.span(),
            fix=rewriting(tr("Add a boundary"), path, text, _with_boundary(text, "unsure")),
        )
    if not _ACTED.search(said):
        yield Finding(
            "persona-recite",
            "hint",
            tr("Nothing tells the model to act this persona rather than recite it."),
            tr("Models tend to quote their description when asked about themselves. Add a line against that."),
            path,
            fix=rewriting(tr("Add that line"), path, text, _with_boundary(text, "recite")),
        )


def is_chinese(text: str) -> bool:
    return len(re.findall("[\u4e00-\u9fff]", text)) > len(re.findall("[A-Za-z]+", text))


@lru_cache(maxsize=1024)
def _with_boundary(text: str, line: str) -> str:
    """The line joins a fitting list where that changes nothing else, and otherwise gets a section at the end."""
    persona = parse(text)
    words = _WORDING["zh" if is_chinese(persona.body) else "en"]
    fitting = (n for title in (_BOUNDARIES, _RULES) for n, card in enumerate(persona.cards) if title.search(card.title))
    if (index := next(fitting, None)) is not None:
        rows = persona.cards[index].rows
        after_list = max((n + 1 for n, row in enumerate(rows) if row.kind == "item"), default=len(rows))
        added = add_row(persona, index, after_list, words[line]).text
        start, old_end, _ = change_between(text, added)
        if start == old_end and not _is_enclosed(text[:start]):
            return added
    heading = f"{'#' * section_level(persona)} {words['title']}{heading_gap(persona)}"
    return text + "\n" * max(0, 2 - (len(text) - len(text.rstrip("\n")))) + f"{heading}- {words[line]}\n"


def _is_enclosed(before: str) -> bool:
    """Whether what follows this text is under a condition, in a loop or in a comment."""
    opened = re.findall(r"\{%[-+]?\s*(?:if|for|macro|block)\b|\{#|<!--", before)
    return len(opened) > len(re.findall(r"\{%[-+]?\s*end(?:if|for|macro|block)\b|#\}|-->", before))


def _budget_findings(tree: Tree, project: Project, path: str, text: str, tokenizer: str) -> Iterator[Finding]:
    manifest = tree.text(MANIFEST) or ""
    try:
        budgets = list(_budgets(load_yaml(manifest), project, path))
    except WorkbenchError:
        return
    for place, unit, limit in budgets:
        size = measure(text[body_start(text) :].strip(), unit, tokenizer)
        if size <= limit:
            continue
        sizes = {"size": size, "limit": limit}
        message = {
            "chars": tr("This persona has {size:,} characters, and is cut at its budget of {limit:,}.", **sizes),
            "bytes": tr("This persona has {size:,} bytes, and is cut at its budget of {limit:,}.", **sizes),
            "tokens": tr("This persona has {size:,} tokens, and is cut at its budget of {limit:,}.", **sizes),
        }[unit]
        enough = -(-size // 100) * 100
        try:
            raised = yaml_edit.set_value(manifest, (*place, "budget", unit), enough)
            fix = rewriting(tr("Raise the budget to {limit:,}", limit=enough), MANIFEST, manifest, raised)
        except WorkbenchError:
            fix = None
        yield Finding("persona-budget", "hint", message, tr("Shorten it, or raise the budget."), path, fix=fix)


def _budgets(data: Any, project: Project, path: str) -> Iterator[tuple[Sequence[str | int], str, int]]:
    """The manifest's budgets that hold this persona: its slot's, its layer's, and those of layers that name it."""
    if (manifest := manifest_of(project)) is None or not isinstance(data, dict):
        return
    layer_id = manifest.personas.layer if manifest.personas else None
    holders: list[tuple[Sequence[str | int], Any]] = [
        (("slots", name), slot) for name, slot in (data.get("slots") or {}).items() if name == project.persona_slot
    ]
    pending: list[tuple[Sequence[str | int], Any]] = [(("layers",), data.get("layers"))]
    while pending:
        place, layers = pending.pop()
        for index, layer in enumerate(layers or ()):
            if isinstance(layer, dict):
                pending += [((*place, index, key), layer.get(key)) for key in ("group", "first_of")]
                if layer.get("file") == path or (layer_id and layer.get("id") == layer_id):
                    holders.append(((*place, index), layer))
    for place, holder in holders:
        budget = holder.get("budget") if isinstance(holder, dict) else None
        for unit, limit in (budget or {}).items():
            if unit in ("chars", "bytes", "tokens") and isinstance(limit, int):
                yield place, unit, limit
