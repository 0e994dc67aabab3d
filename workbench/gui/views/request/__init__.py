"""The Request tab: all that a provider is sent."""
