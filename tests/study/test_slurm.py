import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest


@pytest.mark.slurm
def test_slurm_gives_the_local_scores(new_workflow):
    if os.geteuid() != 0 or not all(map(shutil.which, ("slurmctld", "munged", "unshare", "ip"))):
        pytest.skip("needs root, and Debian's slurm-wlm, munge and iproute2")
    config = {"datasets": "generated-dense", "methods": "ml-knn-paris,br"}
    local, cluster = new_workflow("local"), new_workflow("cluster")
    local.run("scores", **config)
    options = [
        "--workflow-profile",
        "slurm",
        "--slurm-no-account",
        "--slurm-status-command",
        "squeue",
    ]
    options += ["--default-resources", "slurm_partition=main"]
    script = Path(__file__).with_name("one_node_slurm.sh")
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory() as scratch:
        isolated = ["unshare", "-n", "-u", "-m", "bash", script, scratch]
        command = cluster.command("scores", *options, **config)
        subprocess.run([*isolated, *command], cwd=cluster.folder, check=True, timeout=900)
        assert Path(scratch, "slurmctld.log").read_text().count("WEXITSTATUS 0") >= 3
    assert cluster.scores() == local.scores() != []
