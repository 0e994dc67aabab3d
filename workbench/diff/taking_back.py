"""Which of several changed tags and settings a case's difference comes from. Each is taken back to see."""

from collections.abc import Mapping, Sequence

from workbench.diff.side_renders import render_one
from workbench.diff.stretches import ChangedFile, Stretch
from workbench.diff.tool_diff import same_tools
from workbench.files.lines import line_end, line_start
from workbench.files.tree import OverlayTree, Tree
from workbench.findings import TextEdit, apply_edits
from workbench.model.assembly import Assembly
from workbench.model.selection import Selection
from workbench.why.showing import carry_assumed


class TakingBack:
    """For one side of one case, which `selection` renders as `assembly`."""

    def __init__(self, tree: Tree, selection: Selection, assembly: Assembly, files: Mapping[str, ChangedFile]) -> None:
        self._tree, self._selection, self._assembly, self._files = tree, selection, assembly, files
        self.renders = 0

    def idle(self, stretches: Sequence[Stretch]) -> list[Stretch]:
        """Those without which the request would be the same. If all of them are, one render tells."""
        if not stretches or not self._matter(stretches):
            return list(stretches)
        middle = len(stretches) // 2
        return [*self.idle(stretches[:middle]), *self.idle(stretches[middle:])] if middle else []

    def _matter(self, stretches: Sequence[Stretch]) -> bool:
        edits = sorted({self._undo(stretch) for stretch in stretches}, key=lambda edit: (edit.file, edit.start))
        by_file: dict[str, list[TextEdit]] = {}
        for edit in edits:
            earlier = by_file.setdefault(edit.file, [])
            if earlier and edit.start < earlier[-1].end:
                return True  # they overlap, and so must be tried apart
            earlier.append(edit)
        texts = {path: apply_edits(self._tree.text(path) or "", own) for path, own in by_file.items()}
        self.renders += 1
        tree = OverlayTree(self._tree, texts)
        before, after = self._assembly, render_one(tree, carry_assumed(self._selection, self._tree, tree))
        if after.error or not same_tools(before.tools, after.tools):
            return True
        # A tag that is taken out no longer trims the whitespace round it.
        is_spaced_alike = all(stretch.twin or stretch.part.kind != "tag" for stretch in stretches)
        return _sent(before, is_spaced_alike) != _sent(after, is_spaced_alike)

    def _undo(self, stretch: Stretch) -> TextEdit:
        """It becomes what the other side has in its place, or else goes."""
        part, sides = stretch.part, self._files[stretch.holder].sides
        own, other = sides[stretch.side], sides[1 - stretch.side]
        if part.kind == "tag":
            twin = stretch.twin
            return TextEdit(stretch.file, part.start, part.end, other.text[twin.start : twin.end] if twin else "")
        alike = (each for each in other.parts if (each.kind, each.key) == ("value", part.key))
        if part.kind == "value" and (same := next(alike, None)):
            return TextEdit(stretch.file, part.start, part.end, other.text[same.start : same.end])
        return TextEdit(stretch.file, line_start(own.text, part.start), line_end(own.text, part.end - 1), "")


def _sent(assembly: Assembly, with_spacing: bool) -> list[tuple[str, str, str]]:
    texts = ((each, each.text if with_spacing else "".join(each.text.split())) for each in assembly.messages)
    return [(message.place, message.role, text) for message, text in texts]
