"""Run a notebook on a folder of scores."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from mlreduce.errors import InputError
from mlreduce.report.study import load_study
from mlreduce.results import storage


def execute_notebook(source: Path, scores: Path, out: Path) -> Path:
    """Write `source` with its outputs to `out`, which may be the same file."""
    # A bad folder fails here in one line, and not as a traceback from the kernel.
    load_study(scores)
    try:
        notebook = nbformat.read(source, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise InputError(f"{source}: not a notebook.") from error
    with TemporaryDirectory() as private:
        # Socket files, so that notebooks run side by side cannot race for a TCP port.
        kernel = AsyncKernelManager(transport="ipc", connection_file=f"{private}/kernel.json")
        client = NotebookClient(notebook, km=kernel, record_timing=False)
        client.execute(cleanup_kc=True, env=os.environ | {"MLREDUCE_SCORES": str(scores.resolve())})
    storage.write_text(out, nbformat.writes(notebook) + "\n")
    return out
