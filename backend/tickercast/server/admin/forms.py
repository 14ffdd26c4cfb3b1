"""What the pages' forms share: kinds of field, and what happens when a form is sent."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Self, TypeVar

from flask import flash, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import CombinedMultiDict
from wtforms import Field, FloatField, Form, IntegerField, ValidationError
from wtforms.widgets import TextInput

from tickercast.prices import store
from tickercast.support.errors import TickercastError

View = Callable[[], ResponseReturnValue]
SentForm = TypeVar("SentForm", bound="AdminForm")

LARGEST_NUMBER = 2**31 - 1
LONGEST_REFUSAL = 1000
"""A refusal may quote what was typed, and must fit in the session's cookie."""


class AdminForm(Form):  # type: ignore[misc]
    """The guard in access.py checks the CSRF token, for these forms and for lone buttons alike."""

    @classmethod
    def shown(cls, **values: Any) -> Self:
        """The form for a page: with these values, or as it was typed if it has just been refused."""
        refused = g.get("refused_form")
        return refused if isinstance(refused, cls) else cls(data=values)


class TickedSymbols(Field):  # type: ignore[misc]
    """Ticked symbols. A name from a form is only ever looked up in the store, never fetched or opened."""

    def process_data(self, value: Sequence[str] | None) -> None:
        self.data = list(value or ())

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = list(dict.fromkeys(filter(None, valuelist)))

    def pre_validate(self, form: Form) -> None:
        check_stored(self.data)


class DecimalField(FloatField):  # type: ignore[misc]
    """A number with either decimal mark, since a phone's pad has only a comma in many countries."""

    widget = TextInput()  # A browser's number box drops a comma as it is typed, and so makes 0,01 into 1.

    def process_formdata(self, valuelist: list[str]) -> None:
        try:
            super().process_formdata([typed.replace(",", ".") for typed in valuelist])
        except ValueError:
            raise ValueError("Type a number, such as 0.001.") from None


class WholeNumberField(IntegerField):  # type: ignore[misc]
    """A whole number from `least` up. Give it `Optional()` if it may be left empty."""

    def __init__(self, *arguments: Any, least: int, **options: Any) -> None:
        super().__init__(*arguments, render_kw={"min": least}, **options)
        self.least = least

    def process_formdata(self, valuelist: list[str]) -> None:
        try:
            super().process_formdata(valuelist)
        except ValueError:
            raise ValueError(f"Type a whole number from {self.least} up.") from None

    def pre_validate(self, form: Form) -> None:
        # WTForms's NumberRange raises on a number too long for a float.
        if self.data is not None and not self.least <= self.data <= LARGEST_NUMBER:
            raise ValidationError(f"Type a whole number from {self.least} to {LARGEST_NUMBER:,}.")


def check_stored(symbols: Sequence[str]) -> None:
    for symbol in symbols:
        if not store.has(symbol):
            raise ValidationError(f"{symbol} is not stored. Add it on the Symbols page, or choose another.")


def stripped(typed: str | None) -> str:
    return (typed or "").strip()


def receives(kind: type[SentForm], page: View) -> Callable[[Callable[[SentForm], ResponseReturnValue]], View]:
    """Hand a view its valid form. A refused one is shown again on `page`, with the reasons."""

    def decorate(action: Callable[[SentForm], ResponseReturnValue]) -> View:
        @wraps(action)
        def view() -> ResponseReturnValue:
            form = kind(CombinedMultiDict([request.files, request.form]))
            try:
                if form.validate():
                    return action(form)
                reasons = [f"{field.label.text}: {field.errors[0]}" for field in form if field.errors]
            except TickercastError as error:
                reasons = [str(error)]
            flash("\n".join(reasons)[:LONGEST_REFUSAL], "bad")
            g.refused_form = form
            g.page_address = url_for(f".{page.__name__}", symbol=request.args.get("symbol"))
            return make_response(page(), 400)

        return view

    return decorate


def go(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(endpoint, **values), 303)


def watch(job: int) -> ResponseReturnValue:
    return go("jobs.show", number=job)
