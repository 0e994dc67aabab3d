"""Requests that were really sent: reading them, and finding the files and values that made them."""
