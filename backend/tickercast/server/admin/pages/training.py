"""Start a training, the learning-rate finder, a pretraining or a classic recipe."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, DateField, RadioField, SelectField, StringField
from wtforms.validators import DataRequired, Optional, Regexp

from tickercast.api import example
from tickercast.classics.recipes import RECIPES
from tickercast.families import FAMILIES
from tickercast.forecasts.feature_columns import feature_names, feature_series
from tickercast.prices import store
from tickercast.server.admin.forms import (
    AdminForm,
    DecimalField,
    TickedSymbols,
    WholeNumberField,
    check_stored,
    receives,
    stripped,
    watch,
)
from tickercast.server.admin.wording import named
from tickercast.server.jobs import queue, records, tasks
from tickercast.settings import Settings

pages = Blueprint("training", __name__, url_prefix="/training")


class TrainForm(AdminForm):
    family = RadioField("Family", choices=list(FAMILIES), default="gru")
    symbol = TickedSymbols("Symbols", [DataRequired("Tick at least one.")])
    start_from = SelectField(
        "Start from",
        name="from",
        choices={"fresh": "Fresh weights", "current": "The current model"},
        default="fresh",
    )
    epochs = WholeNumberField("Epochs, at most", [Optional()], least=1)
    rate = DecimalField("Learning rate", [Optional()])
    units = StringField(
        "Layer sizes",
        [
            Optional(),
            Regexp(
                r"[1-9]\d{0,8}([\s,]+[1-9]\d{0,8})*$", message="Type whole numbers from 1 up, such as 64, 32."
            ),
        ],
        filters=[stripped],
    )
    window = WholeNumberField("Window, in days", [Optional()], least=1)
    seed = WholeNumberField("Seed", [Optional()], least=0)
    cutoff = DateField("Last day to train on", [Optional()])
    extra = StringField("Extra series", filters=[stripped])
    features = StringField("Features", filters=[stripped])
    promote = BooleanField("Promote it if it earns it", default=True)

    def validate_extra(self, field: StringField) -> None:
        check_stored(self.extras())

    def extras(self) -> list[str]:
        typed = self.extra.data
        names = [typed] if store.has(typed) else [name.strip() for name in typed.split(",")]
        return list(dict.fromkeys(filter(None, names)))

    def settings(self) -> dict[str, Any]:
        """The settings, checked here so that a typo is caught before it has waited in the queue."""
        units = tuple(map(int, self.units.data.replace(",", " ").split())) or None
        plain = {name: self[name].data for name in ("window", "epochs", "rate", "seed", "cutoff")}
        return vars(Settings(units=units, **plain))


class PretrainForm(AdminForm):
    until = DateField("Learn from days up to", [DataRequired("Choose a date. Later days will score it.")])
    pooled_epochs = WholeNumberField("Passes over the rows", [Optional()], least=1)


class ClassicForm(AdminForm):
    recipe = SelectField(
        "Recipe", choices={name: f"{name} ({named(recipe.symbols)})" for name, recipe in RECIPES.items()}
    )
    prices = StringField("Prices", [Optional()], filters=[stripped])
    recipe_epochs = WholeNumberField("Epochs", [Optional()], least=1)

    def validate_prices(self, field: StringField) -> None:
        check_stored([field.data])


@pages.get("")
def index() -> ResponseReturnValue:
    """The training forms, with each `?symbol=` ticked.

    With `?job=`, the form holds what that job was asked.
    """
    entries, job = store.readable(), request.args.get("job", type=int)
    ticked = request.args.getlist("symbol") or [entry.symbol for entry in entries if len(entries) == 1]
    return render_template(
        "training.html",
        entries=entries,
        example=example,
        train=TrainForm.shown(**_choices_of(records.find(job)) if job else {"symbol": ticked}),
        pretrain=PretrainForm.shown(),
        classic=ClassicForm.shown(),
        jobs=records.recent("train", "find_rate", "pretrain", "reproduce", limit=5),
    )


@pages.post("")
@receives(TrainForm, index)
def start(form: TrainForm) -> ResponseReturnValue:
    family, symbols, resume = form.family.data, form.symbol.data, form.start_from.data == "current"
    features = feature_names(form.features.data)
    if features:  # The first symbol's headers catch a typo before it has waited in the queue.
        feature_series(store.load(symbols[0]), features)
    common = {"family": family, "extras": form.extras(), "features": features, "settings": form.settings()}
    if request.form.get("action") == "find_rate":
        title = f"Find a rate for {family} on {symbols[0]}"
        return watch(queue.submit(title, tasks.find_rate, symbol=symbols[0], **common))
    title = f"{'Continue' if resume else 'Train'} {family} on {named(symbols)}"
    return watch(
        queue.submit(title, tasks.train, symbols=symbols, resume=resume, promote=form.promote.data, **common)
    )


@pages.post("/example")
def run_example() -> ResponseReturnValue:
    example.store_example()
    job = queue.submit(
        f"Train {example.FAMILY} on {example.SYMBOL}",
        tasks.train,
        family=example.FAMILY,
        symbols=[example.SYMBOL],
        extras=[],
        resume=False,
        promote=True,
        settings=vars(Settings(cutoff=example.CUTOFF)),
    )
    return watch(job)


@pages.post("/pretrain")
@receives(PretrainForm, index)
def pretrain(form: PretrainForm) -> ResponseReturnValue:
    until, epochs = str(form.until.data), form.pooled_epochs.data
    return watch(queue.submit(f"Pretrain on days up to {until}", tasks.pretrain, until=until, epochs=epochs))


@pages.post("/classic")
@receives(ClassicForm, index)
def classic(form: ClassicForm) -> ResponseReturnValue:
    family, symbol = form.recipe.data, form.prices.data
    title = f"Classic {family} on {symbol or named(RECIPES[family].symbols)}"
    settings = vars(Settings(epochs=form.recipe_epochs.data))
    return watch(queue.submit(title, tasks.reproduce, family=family, symbol=symbol, settings=settings))


def _choices_of(job: records.Job) -> dict[str, Any]:
    """The form's values for a training or a rate's search, with the rate that it found."""
    if job.kind not in ("train", "find_rate"):
        return {}
    asked, settings = job.arguments, Settings(**job.arguments["settings"])
    return vars(settings) | {
        "family": asked["family"],
        "symbol": asked.get("symbols") or [asked["symbol"]],
        "start_from": "current" if asked.get("resume") else "fresh",
        "units": ", ".join(map(str, settings.units or ())),
        "rate": job.result.get("suggestion", settings.rate),
        "extra": ", ".join(asked["extras"]),
        "features": ", ".join(asked.get("features", ())),
        "promote": asked.get("promote", True),
    }
