"""Put the built site and the shipped models in the wheel, so that using it needs no Node."""

import shutil
import subprocess
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ShipSiteAndModels(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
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
