"""PyTorch, neuralforecast and Chronos, in an environment of their own that is made on first use."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent / "peers"
ROOT = SCRIPTS.parents[1]
FOLDER = ROOT / ".peers"


@cache
def python() -> Path:
    wanted, venv = SCRIPTS / "requirements.txt", FOLDER / "venv"
    installed = venv / wanted.name
    if not installed.exists() or installed.read_text() != wanted.read_text():
        uv = shutil.which("uv") or shutil.which(ROOT / ".uv" / "bin" / "uv")
        if uv is None:
            raise SystemExit("The peers are installed with uv. Run `make setup` first.")
        wheels = [f"--find-links={place}" for place in os.environ.get("PIP_FIND_LINKS", "").split()]
        subprocess.check_call([uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, venv])
        install = ["pip", "install", "--quiet", "--compile-bytecode", *wheels]
        subprocess.check_call([uv, *install, "--python", venv, "--requirements", wanted])
        shutil.copy(wanted, installed)
    return venv / "bin" / "python"


@cache
def downloaded(model: str) -> str:
    """The model's folder, so that no timed run waits for the hub."""
    script = "import sys, huggingface_hub as hub; print(hub.snapshot_download(sys.argv[1]))"
    return subprocess.check_output([python(), "-c", script, model], text=True).strip()
