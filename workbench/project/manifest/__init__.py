"""`workbench.yaml`: its model, and reading it with errors that name their line."""
