"""The Why tab: whether something is in the prompt, what decided that, and how to bring it in."""
