"""What each file of a package is, what it costs, and what to beware of in it."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from workbench import limits
from workbench.checks.safety import check_untrusted
from workbench.files.headers import as_list, header_fields
from workbench.files.yaml.loading import json_mapping
from workbench.findings import Finding
from workbench.hosts.file_kinds import is_candidate, prose_kind
from workbench.i18n import tr
from workbench.model.project import TEMPLATE_ENDINGS
from workbench.plugins.package import Package
from workbench.tokens import count

_SCRIPT_ENDINGS = (".py", ".js", ".mjs", ".ts", ".sh", ".bash", ".ps1", ".bat", ".cmd", ".rb", ".exe")


@dataclass(frozen=True)
class Content:
    """`kind` is worded for the user. `tokens` is None for a file that is no prompt text."""

    path: str
    kind: str
    tokens: int | None
    tools: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()


def contents_of(package: Package, tokenizer: str) -> tuple[Content, ...]:
    """Prompt text comes first. Every text file is checked, since an agent may be told to read any of them."""
    contents = []
    for path in package.tree.paths():
        text = package.tree.text(path)
        if text is None:
            contents.append(Content(path, tr("binary file"), None, findings=tuple(_disguised(package, path))))
            continue
        with limits.timed(path):
            tokens = count(text, tokenizer) if is_candidate(path) else None
            findings = (*check_untrusted(text, path), *_programs(package, path))
            contents.append(Content(path, _kind(package, path, text), tokens, _tools(path, text), findings))
    return tuple(sorted(contents, key=lambda content: content.tokens is None))


def _disguised(package: Package, path: str) -> Iterator[Finding]:
    """One stray byte would otherwise take a prompt file past every check, and a lenient host still reads it."""
    if is_candidate(path):
        message = tr("This file is named like text but isn't, so what it adds can't be previewed.")
        yield Finding("not-text", "warning", message, tr("Save it as UTF-8."), path)
        with limits.timed(path):
            yield from check_untrusted(package.tree.read_bytes(path).decode("utf-8", "replace"), path)


def _kind(package: Package, path: str, text: str) -> str:
    kind = prose_kind(path, text)
    if kind == "rule":
        return tr("always-on rule") if header_fields(text).get("alwaysApply") is True else tr("rule")
    if kind:
        return tr("skill") if kind == "skill" else tr("persona")
    if path.endswith(TEMPLATE_ENDINGS) or path.startswith("fragments/"):
        return tr("template")
    if path.lower().endswith(_SCRIPT_ENDINGS) or (path in package.executables and text.startswith("#!")):
        return tr("script")
    return tr("text") if is_candidate(path) else tr("other file")


def _tools(path: str, text: str) -> tuple[str, ...]:
    fields = header_fields(text) if is_candidate(path) else {}
    return tuple(dict.fromkeys(as_list(fields.get("tools")) + as_list(fields.get("allowed-tools"))))


def _programs(package: Package, path: str) -> Iterator[Finding]:
    """Servers and hooks add tools and text only when the host runs them, so no preview can show those."""
    if posixpath.basename(path) not in (".mcp.json", "mcp.json", "hooks.json", "plugin.json"):
        return
    data = json_mapping(package.tree.text(path))
    remedy = tr("What they add can't be previewed. Read this file before you let your agent load it.")
    for key in ("mcpServers", "hooks"):
        if given := data.get(key):
            names = ", ".join(given) if isinstance(given, dict) else str(given)[:80]
            servers = tr("It has the host start MCP servers: {names}.", names=names)
            hooks = tr("It has the host run hooks: {names}.", names=names)
            yield Finding("runs-programs", "warning", hooks if key == "hooks" else servers, remedy, path)
