"""List the symptom index's questions at its top. In JupyterLab the mark is an unseen comment."""

from sphinx.application import Sphinx

MARK = "<!-- list of questions -->"
CONTENTS = "```{contents}\n:local:\n:backlinks: none\n:class: catlib-questions\n```"


def list_questions(app: Sphinx, page: str, source: list[str]) -> None:
    source[0] = source[0].replace(MARK, CONTENTS)
