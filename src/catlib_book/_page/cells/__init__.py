"""Run a chapter's own cells, in a Python apart from the one that checks answers."""
