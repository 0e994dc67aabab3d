"""Entries inside Python, TypeScript, YAML, TOML and JSON files, with a map from each character back to the file."""
