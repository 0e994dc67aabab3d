"""Gemini CLI: the GEMINI.md files with their imports, skills and sub-agents."""
