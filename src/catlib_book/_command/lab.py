"""Start JupyterLab in a study folder."""

from pathlib import Path

from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

from catlib_book._course.copies import fresh_copy
from catlib_book._course.pages import solutions


def start_lab(folder: Path) -> None:
    """Serve the folder until the learner stops the server."""
    # JupyterLab strips scripts and styles from stored outputs that it does not trust. A signature
    # covers exact contents, so this vouches for the course's solutions and for nothing else.
    notary = NotebookNotary()
    for original in solutions():
        notary.sign(fresh_copy(original))
    notary.store.close()

    print("Starting JupyterLab. Save your work, then press Ctrl-C here to stop it.", flush=True)
    LabApp.launch_instance([f"--ServerApp.root_dir={folder.resolve()}"])
