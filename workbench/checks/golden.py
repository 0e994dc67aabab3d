"""Golden files: the expected text of every combination, kept in the workspace."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from workbench.checks.golden_names import REQUEST_SUFFIX, SUFFIX
from workbench.checks.places import about, excerpt
from workbench.files.decoding import from_raw_text
from workbench.files.disk import DiskTree
from workbench.files.lines import line_at, line_end, line_start
from workbench.files.text_changes import change_between
from workbench.files.tree import Tree
from workbench.files.write_plan import Delete, Write, carry_out
from workbench.findings import Finding
from workbench.i18n import tr
from workbench.model.assembly import Assembly


def golden_texts(path: str, assembly: Assembly) -> dict[str, str]:
    """Path → text: the exact system prompt, and in a second file the tools and other messages, if there are any."""
    rest = rest_of_request(assembly)
    return {path: assembly.text} | ({path.removesuffix(SUFFIX) + REQUEST_SUFFIX: rest} if rest else {})


def rest_of_request(assembly: Assembly) -> str:
    """The messages after the system prompt, then the tools, each under a heading."""
    rest = [f"=== {message.role} ({message.place})\n{message.text}\n" for message in assembly.messages[1:]]
    for tool in assembly.tools:
        schema = json.dumps(tool.schema, ensure_ascii=False, indent=2, default=str) if tool.schema else ""
        lines = (f"=== tool {tool.name}{' (deferred)' * tool.deferred}", tool.description, schema)
        rest += [line + "\n" for line in lines if line]
    return "".join(rest)


def differences(tree: Tree, texts: Mapping[str, str]) -> Iterator[Finding]:
    """Line ends don't count, because git may convert them on checkout."""
    remedy = tr("If the change is meant, run workbench check --update.")
    for path, text in texts.items():
        expected, actual = tree.text(path), from_raw_text(_encoded(text).decode("utf-8-sig")).text
        if expected is None:
            yield about("golden", tr("This golden file doesn't exist."), tr("Run workbench check --update."), path)
        elif expected != actual:
            same = change_between(expected, actual).start
            start = max(line_start(expected, same), same - 20)
            old, new = (excerpt(side[start : line_end(side, same)], 60) for side in (expected, actual))
            if old == new:
                message = tr("The prompt differs from its golden file in whitespace, or after this line.")
            else:
                message = tr("The prompt now says “{new}” where its golden file says “{old}”.", new=new, old=old)
            yield replace(about("golden", message, remedy, path), line=line_at(expected, same))


def leftovers(paths: Collection[str]) -> Iterator[Finding]:
    for path in paths:
        yield about(
            "golden", tr("No combination gives this golden file any more."), tr("Run workbench check --update."), path
        )


def write_golden_files(tree: DiskTree, texts: Mapping[str, str], stale: Collection[str]) -> int:
    """Returns how many files were written or removed. Raises `FileError`, also for a folder outside the workspace."""
    changed = [path for path in texts if any(differences(tree, {path: texts[path]}))]
    writes = (Write(path, _encoded(texts[path])) for path in changed)
    carry_out(tree, tr("Update golden files"), [*map(Delete, stale), *writes])
    return len(changed) + len(stale)


def _encoded(text: str) -> bytes:
    return text.replace("\0", "\\0").encode("utf-8", "backslashreplace")
