"""The Compose view: layers and slots, the editor, and the preview."""
