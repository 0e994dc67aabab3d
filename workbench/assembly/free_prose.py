"""Finding the files whose prose a render only passed on, so that a key there needs no new render."""

from collections import Counter
from collections.abc import Iterator

from workbench import limits
from workbench.assembly.messages import MOST_SPANS
from workbench.files.entry_names import is_container
from workbench.model.assembly import Assembly, FreeProse
from workbench.model.project import Project
from workbench.templating.contained.contained_source import ContainedSource
from workbench.templating.rendering import Renderer
from workbench.templating.source import Source
from workbench.templating.syntax import syntax_of
from workbench.templating.whole_requests import HoldsMessages


def free_prose(assembly: Assembly, project: Project, renderer: Renderer, marker: str | None) -> dict[str, FreeProse]:
    """Whatever is in doubt is left out, and is then rendered at each key."""
    if not _joins_files(assembly, project, renderer):
        return {}
    tree, bound = renderer.tree, set(renderer.inspected)
    bound.update(path for cap in assembly.caps for path in (cap.file, *cap.shared_by))
    bound.update(layer.file for layer in assembly.layers if layer.untrusted)  # its text is searched for its fence
    bound.update(edit.file for finding in assembly.findings if finding.fix for edit in finding.fix.edits)
    names = Counter(map(tree.real_name, renderer.reads))  # an edit shows through links
    found = {}
    for path in renderer.passed_on - bound:
        file, source, known = tree.read(path), renderer.sources.get(path), project.files.get(path)
        # Where line ends are mixed, an edit may change which line has which.
        if not known or is_container(path) or names[tree.real_name(path)] > 1 or len(set(file.endings)) > 1:
            continue
        # Discovery looks through any other file for tags, and has each host look through it too.
        if not known.template and (project.stacks or any(tag in file.text for tag in project.dialect.tag_starts)):
            continue
        # Each line of a CRLF file may be a span, and the end of a raw stretch can be spelled over several.
        if source and file.endings and any(piece.kind == "raw" for piece in source.pieces):
            continue
        if project.dialect_of(path) == renderer.dialect:
            captured = tuple(_captured(source)) if source else ()
            found[path] = FreeProse(renderer.dialect, known.template, marker or "", captured)
    return found


def _joins_files(assembly: Assembly, project: Project, renderer: Renderer) -> bool:
    """A host, a container and a syntax that finds messages in its output all read the text as a whole."""
    return (
        not assembly.error
        and assembly.entry not in project.stacks
        and renderer.dialect.is_rendered
        and not isinstance(syntax_of(renderer.dialect), HoldsMessages)
        and not any(isinstance(source, ContainedSource) for source in renderer.sources.values())
        and all(len(message.spans) < MOST_SPANS for message in assembly.messages)
        and sum(len(message.text) for message in assembly.messages) < limits.OUTPUT_CHARS // 2
    )


def _captured(source: Source) -> Iterator[tuple[int, int]]:
    direct, sites = source.skeleton.direct.prose, len(source.sites) + 1
    for site in range(1, sites + 1) if len(direct) < sites else ():
        if site not in direct:
            yield source.tag(site - 1).end if site > 1 else 0, source.tag(site).start
