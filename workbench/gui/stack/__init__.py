"""The instruction stack in the window: layer edits, skills, capabilities, the cache, snapshots and plugins."""
