"""`tickercast export`"""

from pathlib import Path

import click


@click.command()
@click.argument("model")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def export_command(model: str, folder: Path) -> None:
    """Write a model's bundle and Keras file, with a page that runs it.

    MODEL is `pretrained`, a family such as `lstm`, a version such as `AAPL/lstm@2`, or a model's folder.
    """
    from tickercast.api.export import export

    export(model, folder)
    click.echo(f"Exported {model} to {folder}. To try its page, run `python3 -m http.server` there.")
