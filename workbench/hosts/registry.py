"""Every host, and every dialect."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, cast

from workbench.deferred import Deferred, load
from workbench.errors import UsageError, suggestion
from workbench.files.tree import Tree
from workbench.hosts.claude import claude_layout
from workbench.hosts.codex import codex_layout
from workbench.hosts.cursor import cursor_layout
from workbench.hosts.gemini import gemini_layout
from workbench.hosts.host import Host
from workbench.hosts.openclaw import openclaw_layout
from workbench.hosts.plain import PlainFolder
from workbench.hosts.stack_host import StackHost
from workbench.hosts.stack_layout import StackLayout
from workbench.hosts.workbuddy.workbuddy_host import WorkBuddy
from workbench.i18n import tr
from workbench.templating.dialects import GENERAL, Dialect

# Most folders serve none of these, and don't wait for their rules to load.
if TYPE_CHECKING:
    import workbench.hosts.claude.claude_host
    import workbench.hosts.codex.codex_host
    import workbench.hosts.cursor.cursor_host
    import workbench.hosts.gemini.gemini_host
    import workbench.hosts.openclaw.openclaw_host
else:
    workbench = Deferred("workbench")

# The first that detects a folder has it, so plain folders come last.
HOSTS: tuple[type[Host], ...] = (WorkBuddy, PlainFolder)
# A plain folder may serve any number of these, which are offered in this order.
_STACK_HOSTS: dict[StackLayout, type[StackHost]] = {
    openclaw_layout.LAYOUT: workbench.hosts.openclaw.openclaw_host.OpenClaw,
    claude_layout.LAYOUT: workbench.hosts.claude.claude_host.ClaudeCode,
    codex_layout.LAYOUT: workbench.hosts.codex.codex_host.Codex,
    gemini_layout.LAYOUT: workbench.hosts.gemini.gemini_host.Gemini,
    cursor_layout.LAYOUT: workbench.hosts.cursor.cursor_host.Cursor,
}
STACK_HOST_NAMES = tuple(layout.name for layout in _STACK_HOSTS)
HOST_NAMES = (*(host.name for host in HOSTS if host.name), *STACK_HOST_NAMES)

DIALECTS = {dialect.name: dialect for dialect in (*GENERAL, *(host.dialect for host in HOSTS))}
PLUGIN_LISTINGS = tuple(listing for host in HOSTS for listing in host.plugin_listings)


def host_of(tree: Tree, name: str | None = None) -> Host:
    """The host of that name; without one, the host that the folder is laid out for. Raises `UsageError`."""
    if name and name not in HOST_NAMES:
        raise UsageError(tr("There is no host named {name}.", name=name), suggestion(name, HOST_NAMES))
    if name in STACK_HOST_NAMES:
        return stack_host_named(name)(tree)
    found = next((found for host in HOSTS if name in (None, host.name) and (found := host.detect(tree))), None)
    if found is None:
        cause = tr("This folder isn't laid out for {name}.", name=name)
        raise UsageError(cause, tr("Open the folder that it loads, or choose no host."))
    return found


def usual_folders() -> Iterator[tuple[str, Path]]:
    """Each host's title and its user's own folder, where that exists. Nothing in it is read."""
    hosts = (*HOSTS, *map(stack_host_named, STACK_HOST_NAMES))
    for title, path, variable in filter(None, (host.usual_folder for host in hosts)):
        folder = Path(os.path.expanduser(os.environ.get(variable) or path))
        if os.path.isdir(folder):
            yield title, folder


def stack_host_named(name: str) -> type[StackHost]:
    host = next(host for layout, host in _STACK_HOSTS.items() if layout.name == name)
    return cast("type[StackHost]", load(str(host)))


def stack_hosts_of(tree: Tree, *wanted: str | None) -> list[StackHost]:
    """Those that the folder serves, and those that are `wanted` anyway."""
    found = [stack_host_named(layout.name)(tree) for layout in _STACK_HOSTS if layout.fits(tree)]
    if any(host.owns_folder for host in found):
        found = [host for host in found if host.is_certain]
    names = {*wanted, *(host.name for host in found)}
    return [stack_host_named(name)(tree) for name in STACK_HOST_NAMES if name in names]


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        raise UsageError(tr("There is no dialect named {name}.", name=name), suggestion(name, DIALECTS))
    return DIALECTS[name]
