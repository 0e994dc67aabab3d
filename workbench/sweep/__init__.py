"""Rendering many cases: the list of them, the cache of renders, and going on after a runaway."""
