"""The open files: their text, their undo history, and their state on disk."""
