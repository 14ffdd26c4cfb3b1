"""Put the built site and the shipped models in the wheel, so that using it needs no Node."""

import re
import shutil
import subprocess
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

SUPPORTED = re.compile(r"manylinux.*_(x86_64|aarch64)|macosx_.*_arm64|win_amd64")
"""The platforms for which LiteRT, arch and pyarrow all have wheels."""


def check_platform() -> None:
    """Refuse an unsupported platform in plain words, before pip's resolver fails on it."""
    tags = list(platform_tags())
    if not any(map(SUPPORTED.fullmatch, tags)):
        raise SystemExit(
            f"tickercast's Python package can't be installed on this platform ({tags[0]}), since libraries "
            "that it needs have no build for it. It runs on Linux with glibc (not Alpine), Macs with Apple "
            "silicon, and Windows with an x86-64 Python. The site alone needs only Node: "
            "npm ci && npm run build"
        )


class ShipSiteAndModels(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        check_platform()
        if version == "editable":  # A checkout uses both folders where they lie.
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building tickercast from source needs Node 20 or newer, and npm.")
        subprocess.run([npm, "ci"], cwd=self.root, check=True)
        subprocess.run([npm, "run", "build"], cwd=self.root, check=True)
        build_data["force_include"] |= {
            folder: f"tickercast/{folder}" for folder in ("web/dist", "web/public/market", "models")
        }
