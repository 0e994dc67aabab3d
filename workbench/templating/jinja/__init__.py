"""The Jinja syntax, and chat templates, which extend it."""
