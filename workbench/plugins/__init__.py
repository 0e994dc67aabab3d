"""Somebody else's skill or plugin: what it would add to the prompts, and installing it."""
