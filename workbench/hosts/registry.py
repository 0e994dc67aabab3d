"""Every host, and every dialect."""

from workbench.errors import UsageError, suggestion
from workbench.files.tree import Tree
from workbench.hosts.host import Host
from workbench.hosts.plain import PlainFolder
from workbench.hosts.workbuddy.workbuddy_host import WorkBuddy
from workbench.i18n import tr
from workbench.templating.dialects import CHAT_TEMPLATES, JINJA, NUNJUCKS, Dialect

# The first that detects a folder has it, so plain folders come last.
HOSTS: tuple[type[Host], ...] = (WorkBuddy, PlainFolder)

DIALECTS = {dialect.name: dialect for dialect in (JINJA, CHAT_TEMPLATES, NUNJUCKS, *(host.dialect for host in HOSTS))}
PLUGIN_LISTINGS = tuple(listing for host in HOSTS for listing in host.plugin_listings)


def host_of(tree: Tree) -> Host:
    return next(found for host in HOSTS if (found := host.detect(tree)))


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        raise UsageError(tr("There is no dialect named {name}.", name=name), suggestion(name, DIALECTS))
    return DIALECTS[name]
