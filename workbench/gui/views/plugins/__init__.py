"""Adding and removing skills and plugins."""
