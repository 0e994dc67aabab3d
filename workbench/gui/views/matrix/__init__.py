"""The Matrix view, and the reach of unsaved edits in the status bar."""
