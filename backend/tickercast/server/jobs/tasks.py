"""What each kind of job does: a call to the Python API. Each returns a sentence on how it went.

jobs.db stores a task's name and keywords, so neither may be renamed, and a new keyword needs a default.
"""

import logging
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median_low
from typing import Any, TypeVar

import tickercast
from tickercast import library, registry
from tickercast.api.promote import decision_on, promote_if_earned
from tickercast.api.publish import Published
from tickercast.api.update.nightly import update as run_update
from tickercast.api.update.outcome import Update
from tickercast.api.update.site import publish_plan
from tickercast.prices import store
from tickercast.prices.messages import some_of
from tickercast.prices.options import ReadOptions
from tickercast.prices.store.saving import Outcome
from tickercast.publishing.plan import SitePlan, is_superseded, save_site_choices
from tickercast.registry.findings import findings_of, verdict_on
from tickercast.server.jobs import files
from tickercast.server.jobs.run import RunningJob
from tickercast.support.errors import TickercastError
from tickercast.support.home import atomically
from tickercast.support.lazy import Lazy
from tickercast.support.plurals import plural

MOST_FAILURES_SHOWN = 5
MOST_NOTES_SHOWN = 20

Task = TypeVar("Task", bound=Callable[..., str])
TASKS: dict[str, Callable[..., str]] = {}

log = logging.getLogger(__name__)


def task(function: Task) -> Task:
    TASKS[function.__name__] = function
    return function


@task
def fetch(run: RunningJob, symbols: list[str], source: str | None = None, replace: bool = False) -> str:
    return _stored(run, library.fetch(symbols, source, replace=replace))


@task
def refresh(run: RunningJob, symbols: list[str]) -> str:
    """Fetch newer rows. Unlike a fetch, it chooses no symbol for publishing."""
    return _stored(run, library.refresh(symbols))


@task
def upload(run: RunningJob, batch: str, replace: bool, reading: dict[str, Any]) -> str:
    """Import uploaded files. They stay after a failure, so that the job can be retried."""
    message = _stored(run, library.import_files(_uploaded(batch), ReadOptions(**reading), replace=replace))
    shutil.rmtree(files.uploads(batch))
    return message


@task
def train(
    run: RunningJob,
    family: str,
    symbols: list[str],
    extras: list[str],
    resume: bool,
    promote: bool,
    settings: dict[str, Any],
    features: Sequence[str] = (),
) -> str:
    """One symbol at a time, which leaves a core for the pages. Finished ones are never trained twice."""
    trained, failures = run.result.setdefault("versions", {}), []
    spent: list[float] = []
    for place, symbol in enumerate(symbols, start=1):
        started, was_trained = time.monotonic(), symbol in trained
        try:
            prices = store.load(symbol)
            if symbol not in trained:
                if run.result.get("symbol") != symbol:
                    run.result |= {"symbol": symbol, "place": place, "curve": []}
                run.step(f"Preparing {family} for {symbol}", 0, 0)
                series = [*map(store.load, extras)]
                [version] = tickercast.train(
                    family,
                    prices,
                    series,
                    features=features,
                    resume=resume,
                    promote=False,
                    on_epoch=_drawing(run),
                    **settings,
                ).values()
                trained[symbol] = _summary_of(version)
                run.save()
            if promote and "promoted" not in trained[symbol]:
                version = registry.find(f"{family}@{trained[symbol]['number']}", prices)
                trained[symbol] |= vars(promote_if_earned(version, prices))
        except TickercastError as error:
            failures.append(_about(symbol, error))
        if symbol in trained and not was_trained:
            spent.append(time.monotonic() - started)
            run.result["seconds_each"] = median_low(spent)
    _raise_any(failures)
    wins = sum(one.get("verdict") == "better" for one in trained.values())
    return f"Trained {plural(len(trained), 'model')}. {wins or 'None'} beat the pretrained model."


@task
def find_rate(
    run: RunningJob,
    family: str,
    symbol: str,
    extras: list[str],
    settings: dict[str, Any],
    features: Sequence[str] = (),
) -> str:
    series = [*map(store.load, extras)]
    sweep = tickercast.find_rate(family, store.load(symbol), series, features=features, **settings)
    run.result |= {"sweep": sweep.to_frame().to_numpy().tolist(), "suggestion": sweep.suggestion}
    return f"The suggested rate is {sweep.suggestion:g}."


@task
def pretrain(run: RunningJob, until: str, epochs: int | None) -> str:
    """Train a pooled model on every stored symbol, and promote it if it wins on the later days."""
    run.step("Reading the symbols", 0, 0)
    symbols = Lazy({entry.symbol: partial(store.load, entry.symbol) for entry in store.listing()})
    version = tickercast.pretrain(symbols, until, epochs=epochs)
    decision = decision_on(version)
    assert decision is not None
    return f"{version} was {'promoted' if decision.promoted else 'not promoted'}. {decision.reason}"


@task
def reproduce(run: RunningJob, family: str, symbol: str, settings: dict[str, Any]) -> str:
    run.result["curve"] = []
    prices = store.load(symbol) if symbol else None
    found = tickercast.reproduce(family, prices, on_epoch=_drawing(run), **settings)
    with atomically(files.picture(run.number)) as draft:
        found.plot().savefig(draft, dpi=110)
    run.result["report"] = repr(found)
    _raise_any([f"{name}: {error}" for name, error in found.failures.items()])
    return f"Ran the {family} recipe beside its baseline."


@task
def backtest(run: RunningJob, symbol: str, models: list[str], start: str | None) -> str:
    run.step(f"Backtesting {symbol}", 0, 0)
    scorecard = tickercast.backtest(store.load(symbol), models, start=start, refit=0)
    run.result |= {"cards": scorecard.models, "remarks": scorecard.notes, "report": repr(scorecard)}
    return f"Scored {plural(len(scorecard.models), 'model')} on the same days."


@task
def judge(
    run: RunningJob,
    batch: str,
    symbols: list[str],
    horizons: list[int],
    start: str | None,
    reading: dict[str, Any],
) -> str:
    run.step("Scoring the forecasts", 0, 0)
    prices = [*map(store.load, symbols)]
    scorecard = tickercast.backtest(prices, _uploaded(batch), horizons=horizons, start=start, **reading)
    with atomically(files.picture(run.number)) as draft:
        scorecard.plot().savefig(draft, dpi=110)
    run.result |= {"judged": scorecard.models, "remarks": scorecard.notes, "report": repr(scorecard)}
    for warning in scorecard.warnings:
        log.warning("%s", warning)
    shutil.rmtree(files.uploads(batch))
    uploaded = sum("levels" in card for card in scorecard.models)
    return f"Scored {plural(uploaded, 'model')} beside the pretrained one and the random walk."


@task
def promote(run: RunningJob, symbol: str, family: str, number: int) -> str:
    run.step("Comparing with the current version", 0, 0)
    decision = promote_if_earned(registry.find(f"{family}@{number}", symbol), store.load(symbol))
    run.result["promoted"] = decision.promoted
    return f"{'Promoted' if decision.promoted else 'Not promoted'}. {decision.reason}"


@task
def publish(run: RunningJob, plan: dict[str, Any]) -> str:
    """Publish the site, and only then save its choices for the nightly update."""
    if is_superseded(SitePlan(**plan)):
        raise TickercastError(
            "Newer choices have been saved, so nothing was published. Use the Publish page."
        )
    done = _publish(plan, Path(plan["folder"]))
    save_site_choices(SitePlan(**plan))
    return _reported(done, f"The site in {plan['folder']}")


@task
def preview(run: RunningJob, plan: dict[str, Any]) -> str:
    shutil.rmtree(files.preview(), ignore_errors=True)  # Or it would be told what the last preview held.
    done = _publish(plan, files.preview(), record=False)
    run.result["made_site"] = True
    return _reported(done, "The preview")


@task
def pack(run: RunningJob, plan: dict[str, Any]) -> str:
    with tempfile.TemporaryDirectory() as scratch, atomically(files.site_zip(run.number)) as draft:
        done = _publish(plan, Path(scratch))
        shutil.make_archive(str(draft.with_suffix("")), "zip", scratch)
    files.forget_old_zips()
    return _reported(done, "The zip")


@task
def update(run: RunningJob) -> str:
    done = run_update()
    if done.site:
        _warn_of_passed_over(done.site)
    _raise_any(done.failures, despite=str(done))
    return str(done)


def _uploaded(batch: str) -> list[Path]:
    if paths := sorted(files.uploads(batch).glob("*/*")):
        return paths
    raise TickercastError("The uploaded files are no longer kept. Upload them again.")


def _publish(plan: dict[str, Any], folder: Path, **options: Any) -> tuple[Published, list[str]]:
    done = Update()
    return publish_plan(SitePlan(**plan), folder, done, **options), done.failures


def _reported(done: tuple[Published, list[str]], subject: str) -> str:
    site, failures = done
    _warn_of_passed_over(site)
    message = f"{subject} holds {site.size}, with the models {site.families}."
    if site.recorded:
        message += f" Recorded {plural(site.recorded, 'forecast')} in the ledger."
    _raise_any(failures, despite=message)
    return message


def _warn_of_passed_over(site: Published) -> None:
    if site.passed_over:
        symbols = some_of(site.passed_over[:MOST_FAILURES_SHOWN], len(site.passed_over))
        log.warning("No forecast was recorded for %s, whose prices are too old or too few.", symbols)


def _summary_of(version: registry.Version) -> dict[str, Any]:
    verdict = verdict_on(version.card)
    return {
        "number": version.number,
        **(verdict._asdict() if verdict else {}),
        "findings": list(findings_of(version.card)),
        "differs": bool(version.card.get("contrast")),
    }


def _drawing(run: RunningJob) -> Callable[[int, int, float, float], None]:
    def on_epoch(epoch: int, epochs: int, loss: float, validation_loss: float) -> None:
        # An epoch comes again after an interruption, or when a recipe starts its second network.
        earlier = [point for point in run.result["curve"] if point[0] < epoch]
        run.result["curve"] = [*earlier, (epoch, float(loss), float(validation_loss))]

    return on_epoch


def _stored(run: RunningJob, outcomes: Sequence[Outcome]) -> str:
    good = [outcome for outcome in outcomes if outcome.error is None]
    for outcome in good:
        log.info("%s: %s, %s to %s", outcome.symbol, plural(outcome.rows, "row"), outcome.first, outcome.last)
        for repair in outcome.repairs:
            if repair.doubtful:
                log.warning("%s: %s", outcome.symbol, repair.message)
    notes = [f"{outcome.symbol}: {note}" for outcome in good for note in outcome.notes]
    for note in notes:
        log.info("%s", note)
    run.result["notes"] = _first_of(notes, MOST_NOTES_SHOWN)
    run.result["repaired"] = [outcome.symbol for outcome in good if outcome.repairs]
    run.result["stored"] = [outcome.symbol for outcome in good]
    message = f"Stored {plural(len(good), 'symbol')}."
    failures = [_about(outcome.symbol, outcome.error) for outcome in outcomes if outcome.error]
    _raise_any(failures, despite=message if good else "")
    return message


def _about(subject: str, error: TickercastError) -> str:
    return str(error) if str(error).startswith(f"{subject} ") else f"{subject}: {error}"


def _raise_any(failures: Sequence[str], despite: str = "") -> None:
    """Fail the job if anything failed. `despite` says what was done all the same."""
    for failure in failures:
        log.info("%s", failure)
    if failures:
        raise TickercastError("\n".join([*_first_of(failures, MOST_FAILURES_SHOWN), despite]).rstrip())


def _first_of(lines: Sequence[str], most: int) -> list[str]:
    more = len(lines) - most
    return [*lines[:most], f"The log has {more:,} more."] if more > 0 else list(lines)
