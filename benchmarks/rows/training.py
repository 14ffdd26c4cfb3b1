"""Time to the same validation loss, against PyTorch and a default Keras `fit`, all from the filter.

Each side's time includes its tracing or warm-up, as a process's first fit does.
"""

import math
from collections.abc import Iterator
from statistics import median
from typing import TYPE_CHECKING

import peer_environment
from inputs import Inputs
from measuring import Figure, in_own_process, last_line, race, run
from tickercast.families import FAMILIES

if TYPE_CHECKING:
    from rows.contenders import Curve, Timings

SAME_LOSS = 1.001
"""The lowest point of a noisy curve is partly luck, so both sides are timed to within 0.1% of it."""


def seconds_to(loss: float, curves: "list[Curve]") -> float:
    return median(next((seconds for seconds, at in curve if at <= loss), math.inf) for curve in curves)


def best(curves: "list[Curve]") -> float:
    return median(min(loss for _, loss in curve) for curve in curves)


def compare(work: str, ours: "Timings", theirs: "Timings") -> Figure:
    (our_start, our_curves), (their_start, their_curves) = ours, theirs
    goal = SAME_LOSS * best(their_curves)
    own, other = seconds_to(goal, our_curves), seconds_to(goal, their_curves)
    whole = median(curve[-1][0] for curve in their_curves) / median(curve[-1][0] for curve in our_curves)
    losses = best(our_curves) / best(their_curves)
    note = f"Once traced {other / own:.1f}x; whole run {whole:.1f}x; best loss {losses:.4f} of the peer's"
    return race(work, our_start + own, their_start + other, note)


def for_pytorch(family: str, file: str, epochs: int | None, problem_file: str) -> "Timings":
    from rows.contenders import Problem

    problem = Problem(family, file, [], epochs)
    timings = problem.by_tickercast()
    problem.save_for_pytorch(problem_file)
    return timings


def against_pytorch(inputs: Inputs) -> Iterator[Figure]:
    script, problem = peer_environment.SCRIPTS / "pytorch_loop.py", inputs.scratch / "problem.npz"
    for family in ("lstm", "gru"):
        ours = in_own_process(
            for_pytorch, family, inputs.classic("AMZN"), 1 if inputs.quick else None, problem
        )
        theirs = last_line(run(peer_environment.python(), script, family, problem, inputs.size(100, 3)))
        yield compare(f"`{family}` on AMZN, against PyTorch", ours, theirs)


def with_keras(family: str, file: str, extras: list[str], epochs: int | None) -> "tuple[Timings, Timings]":
    from rows.contenders import Problem

    problem = Problem(family, file, extras, epochs)
    return problem.by_tickercast(), problem.by_keras()


def against_keras(inputs: Inputs) -> Iterator[Figure]:
    for family in FAMILIES:
        file, *extras = map(inputs.classic, ("AAPL", "GSPC") if family == "direction" else ("AMZN",))
        timings = in_own_process(with_keras, family, file, extras, 1 if inputs.quick else None)
        yield compare(f"`{family}` on {file.stem}, against Keras's `fit`", *timings)
