"""Losing no text: drafts, conflicts and failed saves."""
