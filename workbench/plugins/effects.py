"""The answer to "what would this inject?"."""

from collections.abc import Collection
from dataclasses import dataclass

from workbench.diff.sections import Section
from workbench.findings import Finding
from workbench.i18n import tr, trn
from workbench.plugins.contents import Content
from workbench.plugins.destinations import Placement
from workbench.plugins.package import Package


@dataclass(frozen=True)
class Offer:
    """A package as it was read, and the places that would suit it, best first."""

    package: Package
    contents: tuple[Content, ...]
    placements: tuple[Placement, ...]

    def findings(self, copied: Collection[str], injection: "Injection | None") -> list[Finding]:
        """Those of the renders, then those of the files that would be copied."""
        own = [finding for content in self.contents if content.path in copied for finding in content.findings]
        return [*(injection.findings if injection else ()), *own]


@dataclass(frozen=True)
class Effect:
    """One change to the request."""

    count: int  # the cases in which it happens
    where: tuple[str, ...]  # those cases, summed up
    own: bool
    tokens: tuple[int, int]  # the least and the most that it adds
    sections: tuple[Section, ...]  # the change in the first of them
    tools: tuple[str, ...] = ()
    displaced: tuple[str, ...] = ()  # what is no longer chosen


@dataclass(frozen=True)
class Injection:
    """The package changes `changed` of the `tried` usual cases, out of `possible`."""

    effects: tuple[Effect, ...]
    changed: int
    tried: int
    possible: int
    read: frozenset[str]  # its files that are in use
    reasons: tuple[str, ...]  # why its items aren't chosen
    findings: tuple[Finding, ...]  # those that only the renders with it raise

    @property
    def error(self) -> Finding | None:
        return next((finding for finding in self.findings if finding.severity == "error"), None)

    @property
    def verdict(self) -> str:
        if self.error:
            return tr("With it the prompt can't be rendered: {error}", error=self.error)
        if not self.read and not self.effects:
            return tr(
                "Nothing in this workspace would read it there, so no prompt would change. "
                "A collection in workbench.yaml or an include has to name its files first."
            )
        if not self.effects:
            text = tr("The workspace would read it, but it changes no request that was tried.")
            return " ".join([text, *(tr("Out: {reason}", reason=reason) + "." for reason in self.reasons[:2])])
        most = f"{max(effect.tokens[1] for effect in self.effects):+,}"
        if not self.changed:
            return tr("It changes a request only when it is called for, by up to {tokens} tokens.", tokens=most)
        text = tr(
            "It changes {changed} of {tried} combinations and scenarios, by up to {tokens} tokens.",
            changed=self.changed,
            tried=self.tried,
            tokens=most,
        )
        rest = self.possible - self.tried
        return f"{text} {trn('{n} more was not tried.', '{n} more were not tried.', rest)}" if rest else text
