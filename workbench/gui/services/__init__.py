"""What several panes and views do alike: watching, keeping versions, checking, file actions and exports."""
