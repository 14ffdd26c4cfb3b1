"""The Model Context Protocol server behind `tickercast mcp`."""
