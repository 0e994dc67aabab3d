"""OpenClaw: the workspace's bootstrap files and the list of skills."""
