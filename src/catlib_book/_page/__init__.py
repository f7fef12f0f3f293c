"""The Python that a web page runs in order to check an answer. `check` does all the grading."""
