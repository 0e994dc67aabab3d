"""The traced preview, which Compose and other views show."""
