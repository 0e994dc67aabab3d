"""The one pure step, from a tree and a selection to an Assembly."""
