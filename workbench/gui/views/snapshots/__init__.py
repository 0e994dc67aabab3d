"""Frozen snapshots in the window."""
