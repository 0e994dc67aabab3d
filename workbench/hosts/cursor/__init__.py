"""Cursor, by its documentation: rules, AGENTS.md files, skills and sub-agents."""
