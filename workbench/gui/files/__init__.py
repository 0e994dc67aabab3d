"""The Files tab: browsing, creating, renaming and deleting."""
