"""Why something is in a prompt or out of it, and under which values it would be in."""
