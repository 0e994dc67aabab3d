"""A string of a container as a template: it is rendered decoded, and every place is then mapped back to its file."""
