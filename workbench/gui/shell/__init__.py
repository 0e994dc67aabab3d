"""The main window: its bars, menus, palette and dialogs."""
