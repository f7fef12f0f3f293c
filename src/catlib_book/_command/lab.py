"""Start JupyterLab in a study folder."""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

from catlib_book._command.progress import next_notebook
from catlib_book._course import pages
from catlib_book._course.copies import DamagedNotebookError, fresh_copy, needs_myst, read

SETTINGS = Path(__file__).with_name("jupyter")


def start_lab(folder: Path) -> None:
    """Serve the folder until the learner stops the server."""
    _trust_solutions()
    settings = [SETTINGS / "always"]
    if earlier := _notebook_in_myst(folder):
        print(
            f"{earlier.relative_to(folder)} needs JupyterLab's MyST extension, which draws every "
            "notebook slowly. In a new folder, study does without it."
        )
    else:
        settings.append(SETTINGS / "plain")
    paths = [os.environ.get("JUPYTER_CONFIG_PATH"), *map(str, settings)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))

    print("Starting JupyterLab. Save your work, then press Ctrl-C here to stop it.", flush=True)
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{quote(next_notebook(folder) or 'index.md')}",
            "--ServerApp.answer_yes=True",  # or Ctrl-C asks a question, and soon carries on
        ]
    )


def _trust_solutions() -> None:
    # JupyterLab strips scripts and styles from stored outputs that it does not trust. A signature
    # covers exact contents, so this vouches for the course's solutions and for nothing else.
    notary = NotebookNotary()
    for original in pages.solutions():
        notary.sign(fresh_copy(original))
    notary.store.close()


def _notebook_in_myst(folder: Path) -> Path | None:
    """Find a copy that version 0.1 made, if there is one."""
    for path in sorted([*folder.glob("*.ipynb"), *folder.glob("solutions/*.ipynb")]):
        with suppress(DamagedNotebookError):
            if needs_myst(read(path)):
                return path
    return None
