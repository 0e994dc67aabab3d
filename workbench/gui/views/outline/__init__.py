"""The Outline tab."""
