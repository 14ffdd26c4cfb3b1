"""Reword a message for the command line, with flags in place of Python's keywords."""

import logging
import re

import click

from tickercast.support.errors import reworded


def in_flags(message: str, command: click.Command | None) -> str:
    options = {str(param.name): param for param in command.params} if command else {}

    def flag_for(keyword: str, value: str | None) -> str | None:
        option = options.get(keyword)
        if keyword == "extras" and option is None and "symbols" in options:  # `update` has no --with.
            return f"{value} to the site's symbols" if value else "the site's symbols"
        if not isinstance(option, click.Option):
            return None
        if option.is_flag:
            return (option.secondary_opts if value == "False" and option.secondary_opts else option.opts)[-1]
        if value and re.fullmatch(r'"[\w-]+"', value):
            value = value.strip('"')  # a shell needs no quotes around a word
        return f"{option.opts[-1]} {value}" if value else option.opts[-1]

    return reworded(message, flag_for)


class FlagFormatter(logging.Formatter):
    """Formats the log of one command."""

    def __init__(self, command: click.Command | None) -> None:
        super().__init__()
        self._command = command

    def format(self, record: logging.LogRecord) -> str:
        return in_flags(super().format(record), self._command)
