"""Codex CLI: the AGENTS.md chain and the list of skills."""
