"""Versions side by side, and what can be done with one."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from flask import Blueprint, abort, flash, render_template, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound
from wtforms import DateField, SelectMultipleField
from wtforms.validators import DataRequired, Optional

from tickercast import registry
from tickercast.api.promote import Decision, decision_on
from tickercast.ledger import storage
from tickercast.registry import ANY_SYMBOL, PRETRAINED, Version, owners
from tickercast.registry.card import Card
from tickercast.registry.findings import Verdict, findings_of, ratio_of, verdict_on
from tickercast.server.admin import charts
from tickercast.server.admin.forms import AdminForm, go, receives, watch
from tickercast.server.admin.paging import Page, paged
from tickercast.server.jobs import queue, tasks
from tickercast.support.errors import TickercastError
from tickercast.support.home import file_name

SYMBOLS_PER_PAGE = 20
VERSIONS_PER_PAGE = 10
BASELINES = ("pretrained", "garch")
"""`walk` joins every backtest by itself."""

pages = Blueprint("models", __name__, url_prefix="/models")


class BacktestForm(AdminForm):
    model = SelectMultipleField(
        "Models",
        [DataRequired("Tick those to backtest.")],
        choices=lambda: [*map(_name, _page_of(_versions(request.args["symbol"])).items), *BASELINES],
    )
    start = DateField("First day", [Optional()], description="By default, the days that none saw.")


@dataclass(frozen=True)
class ShownVersion:
    version: Version
    card: Card | None
    """None if it is damaged."""
    current_number: int
    decision: Decision | None

    @cached_property
    def verdict(self) -> Verdict | None:
        return verdict_on(self.card) if self.card else None

    @property
    def findings(self) -> list[str]:
        return list(findings_of(self.card)) if self.card else []

    @property
    def earns_its_scores(self) -> bool:
        """Whether its wins over the random walk are its own, and not the pretrained model's or a leak's."""
        return not (self.verdict and self.verdict.verdict in ("adds nothing", "likely leak"))

    @property
    def can_be_backtested(self) -> bool:
        """Whether it is ticked at first. One with no unseen days would leave the others none either."""
        return bool(self.card and self.card["scorecard"] and not self.card.get("leaks"))

    @property
    def next_day_vs_pretrained(self) -> float | None:
        comparisons = self.card.get("against_pretrained", []) if self.card else []
        return next((ratio_of(each) for each in comparisons if each["horizon"] == 1), None)

    @classmethod
    def of(cls, version: Version, among: list[Version]) -> "ShownVersion":
        current = (one.number for one in among if one.family == version.family and one.is_current)
        try:
            card = version.card
        except TickercastError:
            card = None
        return cls(version, card, next(current, 0), decision_on(version))


@pages.get("")
def index() -> ResponseReturnValue:
    symbols = [symbol for symbol in owners.all_folders() if symbol != ANY_SYMBOL]
    page, rows, emptied = paged(symbols, size=SYMBOLS_PER_PAGE), [], []
    for symbol in page.items:
        versions = registry.versions(symbol)
        if not versions and registry.deleted(symbol):
            emptied.append(symbol)
        for family, newest in {version.family: version for version in versions}.items():
            in_family = [version for version in reversed(versions) if version.family == family]
            shown = next((version for version in in_family if version.is_current), newest)
            rows.append((ShownVersion.of(shown, [shown]), len(in_family)))
    pooled = registry.pretrained()
    return render_template(
        "models.html",
        page=page,
        rows=rows,
        emptied=emptied,
        pooled=ShownVersion.of(pooled, [pooled]),
        drifted=storage.drifted(),
    )


@pages.get("/compare")
def show() -> ResponseReturnValue:
    symbol = request.args["symbol"]
    versions = _versions(symbol)
    page = _page_of(versions)
    current = [version for version in versions if version.is_current]
    shown = [ShownVersion.of(version, current) for version in page.items]
    names = [_name(one.version) for one in shown if one.can_be_backtested]
    form = BacktestForm.shown(model=[*names[:3], *BASELINES])
    return render_template(
        "compare.html",
        symbol=symbol,
        page=page,
        shown=shown,
        backtest=form,
        deleted=_deleted(symbol),
        days_restorable=registry.DAYS_RESTORABLE,
        drifted=storage.drifted(),
    )


@pages.get("/contrast.svg")
def contrast() -> ResponseReturnValue:
    return charts.send(charts.contrast_chart(_chosen().card.get("contrast") or abort(404)))


@pages.post("/backtest")
@receives(BacktestForm, show)
def backtest(form: BacktestForm) -> ResponseReturnValue:
    symbol, models, start = request.args["symbol"], form.model.data, form.start.data
    return watch(
        queue.submit(f"Backtest on {symbol}", tasks.backtest, symbol=symbol, models=models, start=start)
    )


@pages.post("/promote")
def promote() -> ResponseReturnValue:
    """Make a version current. With a version to replace, or a likely leak, the worker rules on it first."""
    version = _chosen()
    is_unopposed = registry.current(version.symbol, version.family) is None and not version.card.get("leaks")
    if version.symbol == ANY_SYMBOL or is_unopposed:
        return choose()
    title, symbol, family = f"Promote {version} if it earns it", version.symbol, version.family
    return watch(queue.submit(title, tasks.promote, symbol=symbol, family=family, number=version.number))


@pages.post("/choose")
def choose() -> ResponseReturnValue:
    """Roll back, or promote without the comparison."""
    version = _chosen()
    registry.promote(version, despite_leak=bool(request.form.get("despite_leak")))
    flash(f"Version {version.number} is now the current {version.family}. Publish to put it online.", "good")
    return go(".show", symbol=version.symbol)


@pages.post("/delete")
def delete() -> ResponseReturnValue:
    version = _chosen()
    was_current = version.is_current
    registry.delete(version)
    flash(f"Deleted {version}. It can be restored below.", "good")
    if was_current:
        flash(without_current(version), "warn")
    return go(".show", symbol=version.symbol)


@pages.post("/restore")
def restore() -> ResponseReturnValue:
    version = registry.restore(_chosen(_deleted))
    flash(f"Restored {version}{', which is current again' if version.is_current else ''}.", "good")
    return go(".show", symbol=version.symbol)


@pages.app_template_global()
def without_current(version: Version) -> str:
    """What deleting a current version does to the site."""
    if version.symbol == ANY_SYMBOL:
        return "The shipped model takes its place on the site, from the next publish or update."
    return (
        f"{version.symbol} is left with no current {version.family}, so that model leaves the site at the "
        "next publish or update, unless you promote another version."
    )


@pages.get("/download")
def download() -> ResponseReturnValue:
    version, packed = _chosen(), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(version.folder.glob("[!.]*")):
            archive.write(file, file.name)
    packed.seek(0)
    owner = "" if version.symbol == ANY_SYMBOL else f"{file_name(version.symbol)}-"
    return send_file(
        packed, as_attachment=True, download_name=f"{owner}{version.family}-{version.number}.zip"
    )


def _page_of(versions: list[Version]) -> Page[Version]:
    return paged(versions[::-1], size=VERSIONS_PER_PAGE)


def _name(version: Version) -> str:
    return f"{version.family}@{version.number}"


def _versions(symbol: str) -> list[Version]:
    shipped = [registry.shipped_version(PRETRAINED)] if symbol == ANY_SYMBOL else []
    return shipped + registry.versions(symbol) if symbol else shipped


def _deleted(symbol: str) -> list[Version]:
    return registry.deleted(symbol) if symbol else []


def _chosen(among: Callable[[str], list[Version]] = _versions) -> Version:
    """Found among the stored versions, since `registry.find` would also take a name for a folder."""
    wanted = request.values["family"], request.values.get("number", type=int)
    for version in among(request.values["symbol"]):
        if (version.family, version.number) == wanted:
            return version
    raise NotFound
