"""Models and their providers: request formats, endpoints, and trials."""
