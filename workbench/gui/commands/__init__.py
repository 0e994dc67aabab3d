"""The one table that feeds menus, shortcuts, the palette and the shortcut list."""
