"""The editor, the preview and the diff, which any view can hold."""
