"""Reading YAML and JSON, and editing them without changing anything else."""
