"""Every host, and every dialect."""

import os
from collections.abc import Iterator
from pathlib import Path

from workbench.errors import UsageError, suggestion
from workbench.files.tree import Tree
from workbench.hosts.claude.claude_host import ClaudeCode
from workbench.hosts.codex.codex_host import Codex
from workbench.hosts.cursor.cursor_host import Cursor
from workbench.hosts.gemini.gemini_host import Gemini
from workbench.hosts.host import Host
from workbench.hosts.openclaw.openclaw_host import OpenClaw
from workbench.hosts.plain import PlainFolder
from workbench.hosts.stack_host import StackHost
from workbench.hosts.workbuddy.workbuddy_host import WorkBuddy
from workbench.i18n import tr
from workbench.templating.dialects import GENERAL, Dialect

# The first that detects a folder has it, so plain folders come last.
HOSTS: tuple[type[Host], ...] = (WorkBuddy, PlainFolder)
# A plain folder may serve any number of these, which are offered in this order.
STACK_HOSTS: tuple[type[StackHost], ...] = (OpenClaw, ClaudeCode, Codex, Gemini, Cursor)
HOST_NAMES = tuple(host.name for host in (*HOSTS, *STACK_HOSTS) if host.name)

DIALECTS = {dialect.name: dialect for dialect in (*GENERAL, *(host.dialect for host in HOSTS))}
PLUGIN_LISTINGS = tuple(listing for host in HOSTS for listing in host.plugin_listings)


def host_of(tree: Tree, name: str | None = None) -> Host:
    """The host of that name; without one, the host that the folder is laid out for. Raises `UsageError`."""
    if name and name not in HOST_NAMES:
        raise UsageError(tr("There is no host named {name}.", name=name), suggestion(name, HOST_NAMES))
    if any(host.name == name for host in STACK_HOSTS):
        return stack_host_named(name or "")(tree)
    found = next((found for host in HOSTS if name in (None, host.name) and (found := host.detect(tree))), None)
    if found is None:
        cause = tr("This folder isn't laid out for {name}.", name=name)
        raise UsageError(cause, tr("Open the folder that it loads, or choose no host."))
    return found


def usual_folders() -> Iterator[tuple[str, Path]]:
    """Each host's title and its user's own folder, where that exists. Nothing in it is read."""
    for title, path, variable in filter(None, (host.usual_folder for host in (*HOSTS, *STACK_HOSTS))):
        folder = Path(os.path.expanduser(os.environ.get(variable) or path))
        if os.path.isdir(folder):
            yield title, folder


def stack_host_named(name: str) -> type[StackHost]:
    return next(host for host in STACK_HOSTS if host.name == name)


def stack_hosts_of(tree: Tree, *wanted: str | None) -> list[StackHost]:
    """Those that the folder serves, and those that are `wanted` anyway."""
    found = [found for host in STACK_HOSTS if (found := host.detect(tree))]
    if any(host.owns_folder for host in found):
        found = [host for host in found if host.is_certain]
    names = {*wanted, *(host.name for host in found)}
    return [host(tree) for host in STACK_HOSTS if host.name in names]


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        raise UsageError(tr("There is no dialect named {name}.", name=name), suggestion(name, DIALECTS))
    return DIALECTS[name]
