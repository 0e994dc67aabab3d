"""The personas that a user can choose, under the names that their host shows."""

from collections import Counter

from workbench.i18n import language
from workbench.model.project import Project


def choosable_personas(project: Project) -> tuple[str, ...]:
    """An identity file is always sent, so choosing it would send it twice."""
    listings = project.listings
    return tuple(path for path in project.personas if path not in listings or listings[path].choosable)


def persona_names(project: Project) -> dict[str, str]:
    """Path → a name that no other has: the host's own, or else the file's label."""
    names = {}
    for path in choosable_personas(project):
        listing = project.listings.get(path)
        parts = (listing.name_in(language()), listing.title_in(language())) if listing else ()
        names[path] = " · ".join(dict.fromkeys(filter(None, parts))) or project.label(path)
    uses = Counter(names.values())
    return {path: name if uses[name] == 1 else f"{name} ({project.label(path)})" for path, name in names.items()}
