"""Recognising how a folder is laid out: a plugin tree, or an ordinary folder."""
