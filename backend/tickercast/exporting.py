"""Hand a model over for use elsewhere: its bundle, its Keras file and a page that runs it."""

from collections.abc import Iterator
from pathlib import Path

from tickercast import registry
from tickercast.errors import TickercastError
from tickercast.publishing.built import File, built_site
from tickercast.publishing.catalogue import public_bundle
from tickercast.publishing.folder import update_folder
from tickercast.registry import Version

_PAGE = "runner.html"


def export(model: object, folder: str | Path) -> Path:
    """Write `model` to `folder`, or bring an earlier export up to date. No other file there is touched.

    `model` is a name such as `pretrained`, `lstm` or `AAPL/lstm@2`, a model's folder, or what `train` gave.
    """
    version = registry.find(str(model))
    if not version.bundle_files():
        raise TickercastError(_why_no_bundle(version))
    keras_file = registry.KERAS_FILE, (version.folder / registry.KERAS_FILE).read_bytes()
    update_folder(Path(folder), [*public_bundle(version).items(), keras_file, *_page_files()])
    return Path(folder)


def _why_no_bundle(version: Version) -> str:
    import tfjs_bundler

    reason = (
        "it was trained without the converter, or the converter refused it. Train it again to see which"
        if tfjs_bundler.available()
        else f"{tfjs_bundler.UNAVAILABLE}. Train it on one of those"
    )
    keras_file = version.folder / registry.KERAS_FILE
    return f"{version} has no bundle for the browser: {reason}. Python can use {keras_file} as it is."


def _page_files() -> Iterator[File]:
    """The page, and whatever it names in turn. A hash in each built name rules out a chance match."""
    site = built_site()
    unused = {file.name.encode(): file for file in [site / "icon.svg", *(site / "assets").iterdir()]}
    waiting = [site / _PAGE]
    while waiting:
        file = waiting.pop()
        content = file.read_bytes()
        waiting += [unused.pop(name) for name in list(unused) if name in content]
        yield "index.html" if file.name == _PAGE else file.relative_to(site).as_posix(), content
    yield "licences.txt", (site / "licences.txt").read_bytes()
