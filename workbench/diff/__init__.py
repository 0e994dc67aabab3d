"""Differences between two texts, two renders and two trees."""
