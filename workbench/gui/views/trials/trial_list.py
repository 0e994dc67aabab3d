"""The list of trials, each with its counts."""

from workbench.gui.views.trials.reply_sheet import TONES
from workbench.gui.widgets.item_list import Entry, EntryList
from workbench.gui.widgets.styling import styled
from workbench.i18n import tr
from workbench.trials.results import SIGNS, Results


class TrialList(EntryList):
    def __init__(self) -> None:
        super().__init__(tr("Trials"), wrap=False)
        styled(self, surface="window")

    def show_results(self, results: Results, wanted: str = "") -> None:
        """The selection moves to the trial named `wanted` if there is one, and otherwise stays."""
        names = [spec.name for spec in results.plan.trials]
        neighbour = names[min(max(self.currentRow(), 0), len(names) - 1)]
        current = next(name for name in (wanted, self.key, neighbour) if name in names)
        self.show_entries([_entry(results, index, name) for index, name in enumerate(names)], current)


def _entry(results: Results, index: int, name: str) -> Entry:
    status = results.tally(-1, index).status or ""
    sign, tone = SIGNS.get(status, "○"), TONES.get(status, "faint")
    change = {"regressed": "error", "improved": "success"}.get(results.change(index), "muted")
    return Entry(name, key=name, sign=sign, tone=tone, detail=results.counts(index), detail_tone=change)
