"""Time and memory of whole processes, and the lines of the table."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil

T = TypeVar("T")

TICKERCAST = Path(sys.executable).with_name("tickercast")
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"], "1")
SAMPLE_SECONDS = 0.5


class Figure(NamedTuple):
    work: str
    ours: str
    other: str = ""
    result: str = ""
    note: str = ""


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str
    cpu_seconds: float
    gigabytes: float
    """The peak of the process and its workers together, if it was watched."""

    @property
    def cores(self) -> str:
        return f"{self.cpu_seconds / self.seconds:.1f} cores busy"


def duration(seconds: float) -> str:
    if seconds == math.inf:
        return "never"
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"


def cpu_seconds(work: Callable[[], T]) -> tuple[float, T]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def race(work: str, ours: float, theirs: float, note: str = "") -> Figure:
    return Figure(work, duration(ours), duration(theirs), f"{theirs / ours:.1f}x", note)


def multiple(work: str, seconds: float, usual: float, note: str = "") -> Figure:
    return Figure(work, duration(seconds), duration(usual), f"{seconds / usual:.1f}x as long", note)


def middle_runs(commands: Sequence[Sequence[object]], rounds: int) -> list[Run]:
    """Each command's run of median time. They take turns, so a busy minute slows all alike."""
    runs = zip(*([run(*command) for command in commands] for _ in range(rounds)), strict=True)
    return [sorted(own, key=lambda each: each.seconds)[rounds // 2] for own in runs]


def run(*command: object, env: Mapping[str, str] | None = None, watch: bool = False) -> Run:
    """Watching costs a little CPU, so both sides of a race go without."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, cpu = time.perf_counter(), _cpu_of_children()
        process = psutil.Popen(words, stdout=output, stderr=errors, env={**os.environ, **(env or {})})
        peak = _peak_memory(process) if watch else 0
        failed, seconds = process.wait(), time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if failed:
            raise subprocess.CalledProcessError(failed, words, stderr=errors.read()[-3000:])
        return Run(seconds, output.read(), _cpu_of_children() - cpu, peak / 1e9)


def _cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


def _peak_memory(process: psutil.Popen) -> int:
    """The proportional set size where there is one, which counts a shared library once."""
    peak = 0
    while process.poll() is None:
        try:
            sizes = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
            peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))
            process.wait(SAMPLE_SECONDS)
        except psutil.Error:
            continue
    return peak


def in_own_process(
    function: Callable[..., Any], *arguments: object, env: Mapping[str, str] | None = None
) -> Any:
    """Call a function in a new process, which has nothing imported or traced. Both ways go through JSON."""
    script = (
        f"import json, sys; sys.path.insert(0, {str(Path(__file__).parent)!r});"
        f"from {function.__module__} import {function.__name__} as function;"
        "print(json.dumps(function(*json.loads(sys.argv[1]))))"
    )
    return last_line(run(sys.executable, "-c", script, json.dumps(arguments, default=str), env=env))


def last_line(finished: Run) -> Any:
    return json.loads(finished.output.splitlines()[-1])
