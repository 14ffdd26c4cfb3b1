import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest


def check_platform(monkeypatch, *tags):
    # hatchling needs a newer `packaging` than tensorflowjs allows, so only a build has it.
    hooks = SimpleNamespace(BuildHookInterface=object)
    monkeypatch.setitem(sys.modules, "hatchling.builders.hooks.plugin.interface", hooks)
    monkeypatch.setattr("packaging.tags.platform_tags", lambda: iter(tags))
    return runpy.run_path(str(Path(__file__).parents[2] / "hatch_build.py"))["check_platform"]()


@pytest.mark.parametrize(
    "tag", ["manylinux_2_36_x86_64", "manylinux2014_aarch64", "macosx_14_0_arm64", "win_amd64"]
)
def test_a_platform_with_every_library_is_let_through(monkeypatch, tag):
    assert check_platform(monkeypatch, "linux_x86_64", tag) is None


@pytest.mark.parametrize("tag", ["musllinux_1_2_x86_64", "macosx_14_0_x86_64", "win_arm64"])
def test_another_platform_is_told_which_ones_work(monkeypatch, tag):
    with pytest.raises(SystemExit, match=rf"{tag}.*Linux.*Apple silicon.*Windows"):
        check_platform(monkeypatch, tag, "linux_x86_64")
