"""The Trials view: how a change to the prompt alters what a model does."""
