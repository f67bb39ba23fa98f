"""Run a notebook on a folder of scores."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from mlreduce.errors import InputError
from mlreduce.files import atomic, require_replaceable, write_output
from mlreduce.report.study import load_study


def execute_notebook(source: str | Path, scores: str | Path, out: str | Path) -> Path:
    """Write `source` with its outputs to `out`, which may be the same file."""
    source, scores, out = Path(source), Path(scores), Path(out)
    in_place = source.resolve() == out.resolve()
    require_replaceable([] if in_place else [out])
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
    executed = (nbformat.writes(notebook) + "\n").encode()
    if in_place:
        with atomic(out) as scratch:
            scratch.write_bytes(executed)
    else:
        write_output(out, executed)
    return out
