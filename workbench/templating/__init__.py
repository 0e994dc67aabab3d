"""Traced Jinja: dialects, spans, branches and static analysis."""
