"""What is kept per user: versions, drafts and settings."""
