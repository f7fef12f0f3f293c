"""How `check` runs an answer and reaches a verdict. It needs NumPy alone, as it runs in pages."""
