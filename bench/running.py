"""How the scripts in this folder run another program."""

import subprocess
from pathlib import Path


def call(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)
