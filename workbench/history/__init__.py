"""What is kept about a workspace over time: versions, git refs, drafts and settings."""
