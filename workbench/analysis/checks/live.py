"""The job behind the Problems panel. The window imports this module to name it, so it stays light."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.analysis.checks.report import Progress, Report
from workbench.analysis.checks.runaways import Runaways
from workbench.analysis.combinations import unpinned
from workbench.files.tree import Tree
from workbench.i18n import tr
from workbench.stack.project import Project
from workbench.stack.selection import Selection


def live_selection(project: Project, selection: Selection) -> Selection:
    """The window's toggles choose what is previewed; every mode, scenario and capability is checked regardless."""
    # A snapshot would pin its frozen text in every scenario, and the checks are about the files.
    selection = replace(unpinned(project, selection), scenario=None, without=frozenset(), snapshot=None)
    # The user's own checks are about the main prompt, not about whichever file is previewed.
    return replace(selection, entry=None) if ("checks", 0) in project.offsets else selection


def check_live(tree: Tree, selection: Selection, shown: Selection, runaways: Runaways) -> Iterator[Progress | Report]:
    """With too many combinations, the one that is `shown` is checked, and the report says so."""
    from workbench.analysis.checks.run import checking
    from workbench.analysis.combinations import TooManyCombinationsError

    try:
        yield from checking(tree, selection, (), runaways, live=True)
    except TooManyCombinationsError as error:
        note = replace(error.finding, severity="warning", remedy=tr("Only the previewed one is checked."))
        for item in checking(tree, shown, (), runaways, live=True, only_first=True):
            yield item.joined([note]) if isinstance(item, Report) else item
