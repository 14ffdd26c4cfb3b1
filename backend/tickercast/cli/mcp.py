"""`tickercast mcp`"""

from importlib.util import find_spec

import click

from tickercast.support.errors import TickercastError


@click.command()
def mcp_command() -> None:
    """Answer an assistant, as a Model Context Protocol server on standard input and output."""
    if find_spec("mcp") is None:
        raise TickercastError('This needs the MCP SDK. From the project\'s folder: pip install ".[mcp]"')
    from tickercast.integrations.mcp.tools import server

    server.run()
