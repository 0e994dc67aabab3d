"""From a tree to its Project: discovery, inputs, the manifest and its edits."""
