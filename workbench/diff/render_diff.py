"""The difference of two renders: their messages, tools and tokens."""

from collections import Counter
from dataclasses import dataclass, replace

from workbench.diff.origins import Origins
from workbench.diff.sections import Section, status_of
from workbench.diff.tool_diff import compare_tools, same_tools
from workbench.findings import Finding
from workbench.i18n import tr, trn
from workbench.model.assembly import Assembly, Message
from workbench.tokens import count_each


@dataclass(frozen=True)
class Size:
    """`tokens` are the system prompt's, and `more_tokens` those of the other messages and the loaded tools."""

    tokens: int = 0
    more_tokens: int = 0
    tools: int = 0
    error: Finding | None = None

    @property
    def request_tokens(self) -> int:
        return self.tokens + self.more_tokens


@dataclass(frozen=True)
class RenderDiff:
    """`messages` and `tools` are empty where only the sizes were asked for, or if a side failed to render."""

    old: Size
    new: Size
    text_changed: bool
    tools_changed: bool
    messages: tuple[Section, ...] = ()
    tools: tuple[Section, ...] = ()

    @property
    def changed(self) -> bool:
        return self.text_changed or self.tools_changed or (self.old.error is None) != (self.new.error is None)

    @property
    def token_change(self) -> int:
        return self.new.request_tokens - self.old.request_tokens

    @property
    def summary(self) -> str:
        """By how much they differ, as in `+14 tokens, +1 tool`."""
        if self.old.error or self.new.error:
            return tr("fails") if self.new.error else tr("no longer fails")
        parts = []
        if self.text_changed or self.token_change:
            tokens = self.token_change
            parts.append(trn("{sign}{n} token", "{sign}{n} tokens", abs(tokens), sign=_sign(tokens)))
        if tools := self.new.tools - self.old.tools:
            parts.append(trn("{sign}{n} tool", "{sign}{n} tools", abs(tools), sign=_sign(tools)))
        elif self.tools_changed:
            parts.append(tr("tools differ"))
        return ", ".join(parts)


def compare_renders(old: Assembly, new: Assembly, tokenizer: str, origins: Origins | None = None) -> RenderDiff:
    """Without `origins`, it only tells whether they differ and by how much."""
    before, after = _messages(old), _messages(new)
    text_changed = [(key, m.text) for key, m in before.items()] != [(key, m.text) for key, m in after.items()]
    tools_changed = not same_tools(old.tools, new.tools)
    old_size = _size(old, tokenizer)
    new_size = _size(new, tokenizer) if text_changed or tools_changed else replace(old_size, error=new.error)
    result = RenderDiff(old_size, new_size, text_changed, tools_changed)
    if origins is None or old.error or new.error:
        return result
    sections = []
    for key in {**after, **before}:
        nothing = Message(key[1], "", key[0])
        section = origins.section(before.get(key, nothing), after.get(key, nothing), message_title(*key))
        if key[0] == "system" or section.differs:
            sections.append(replace(section, status=status_of(key in before, key in after)))
    if len(sections) == 1:
        sections = [replace(sections[0], title="")]
    return replace(result, messages=tuple(sections), tools=compare_tools(old.tools, new.tools))


def _messages(assembly: Assembly) -> dict[tuple[str, str, int], Message]:
    """Each message under its place, its role, and its number among those like it."""
    seen: Counter[tuple[str, str]] = Counter()
    found = {("system", "system", 1): Message("system", assembly.text, "system", assembly.spans)}
    for message in assembly.messages:
        if message.place != "system":
            seen[message.place, message.role] += 1
            found[message.place, message.role, seen[message.place, message.role]] = message
    return found


def message_title(place: str, role: str, number: int) -> str:
    titles = {"system": tr("System prompt"), "first_message": tr("First message"), "turn": tr("This turn")}
    return titles.get(place) or tr("History: {role} {number}", role=role, number=number)


def _size(assembly: Assembly, tokenizer: str) -> Size:
    system, *others = count_each(
        [*(message.text for message in _messages(assembly).values()), assembly.tools_text], tokenizer
    )
    return Size(system, sum(others), len(assembly.tools), assembly.error)


def _sign(number: int) -> str:
    return "+" if number > 0 else "−" if number else "±"
