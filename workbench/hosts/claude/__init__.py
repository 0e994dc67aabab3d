"""Claude Code, by its documentation: CLAUDE.md files, rules, skills, sub-agents and output styles."""
