"""Branch coverage: which arms some values reach, and which no combination of modes and switches can."""

from dataclasses import dataclass

from workbench.findings import Finding
from workbench.i18n import tr


@dataclass(frozen=True)
class Unreached:
    """An arm that no render took, at the place of its `tag`."""

    file: str
    line: int
    start: int
    end: int
    tag: str
    dead: bool  # the modes and switches alone rule it out
    nested: bool = False  # they rule out what holds it
    names: tuple[str, ...] = ()  # the inputs that decide it

    def describe(self) -> str:
        if self.dead:
            return tr("{tag} is reached by no combination", tag=self.tag)
        if self.names:
            return tr("{tag} depends on {names}", tag=self.tag, names=", ".join(self.names))
        return tr("{tag} wasn't reached by the values tried", tag=self.tag)


@dataclass(frozen=True)
class Coverage:
    """Of the `total` written arms in the templates that the prompt can include."""

    total: int = 0
    unreached: tuple[Unreached, ...] = ()

    @property
    def reached(self) -> int:
        return self.total - len(self.unreached)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(
            Finding(
                "unreachable-branch",
                "hint",
                tr("No combination of modes and switches reaches {tag}.", tag=arm.tag),
                tr("Check its condition for a misspelt value or an earlier branch that covers it, or remove it."),
                arm.file,
                arm.line,
                arm.start,
                arm.end,
            )
            for arm in self.unreached
            if arm.dead and not arm.nested
        )

    def summary(self) -> str:
        return tr("Branches reached: {reached} of {total}", reached=f"{self.reached:,}", total=f"{self.total:,}")
