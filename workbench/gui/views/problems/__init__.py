"""The Problems panel, and the service that keeps it up to date."""
