"""The workflows of a study. `weldwise.api.PUBLIC` names the public ones; the rest serve the app."""
