"""Adding a skill or plugin from a folder: what it holds, where it goes, and what it would inject."""
