"""Trials: messages sent to a model, and what must hold for its replies."""
