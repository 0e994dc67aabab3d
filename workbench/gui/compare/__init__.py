"""The Compare view, and the service that keeps versions."""
