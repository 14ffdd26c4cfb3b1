"""Hand a model over for use elsewhere: its bundle, its files for Python and a page that runs it."""

from collections.abc import Iterator
from pathlib import Path

from tickercast import registry
from tickercast.judge.baselines import BASELINES
from tickercast.publishing.built import CATALOGUE, EXPORT_PAGE, File, built_site
from tickercast.publishing.catalogue import public_bundle
from tickercast.publishing.folder import update_folder
from tickercast.registry import Version
from tickercast.support.errors import TickercastError


def export(model: object, folder: str | Path) -> Path:
    """Write `model` to `folder`, or bring an earlier export up to date. No other file there is touched.

    `model` is a name such as `pretrained`, `lstm` or `AAPL/lstm@2`, a model's folder, or what `train` gave.
    """
    version, folder = _exportable(str(model)), Path(folder).expanduser()
    if (folder / CATALOGUE).exists():
        raise TickercastError(
            f"{folder} holds a published site, which this would replace. Name another folder."
        )
    if folder.resolve() == version.folder.resolve():
        raise TickercastError(f"{folder} is the model's own folder. Name another to export it to.")
    for_python = [version.folder / name for name in (registry.KERAS_FILE, registry.LITE_FILE)]
    python_files = [(file.name, file.read_bytes()) for file in for_python if file.is_file()]
    update_folder(folder, [*public_bundle(version).items(), *python_files, *_page_files()])
    return folder


def _exportable(name: str) -> Version:
    if name in BASELINES and name != "walk":
        raise TickercastError(f"{name} runs only in Python. Of the baselines, only walk can be exported.")
    version = registry.find(name)
    if not version.bundle_files():
        raise TickercastError(_why_no_bundle(version))
    if not (version.folder / registry.KERAS_FILE).is_file():
        raise TickercastError(
            f"{version.folder} has no {registry.KERAS_FILE}. Export it where it was trained."
        )
    return version


def _why_no_bundle(version: Version) -> str:
    return (
        f"{version} has no bundle for the browser: the converter refused it, or was missing where it was "
        "trained (it needs Linux x86-64 or macOS arm64). Train it again to see which. "
        f"Python can use {version.folder / registry.KERAS_FILE} as it is."
    )


def _page_files() -> Iterator[File]:
    """The page, and whatever it names in turn. A hash in each built name rules out a chance match."""
    site = built_site()
    parts = [site / "icon.svg", site / "theme.css", *(site / "assets").iterdir()]
    unused = {file.name.encode(): file for file in parts}
    waiting = [site / EXPORT_PAGE]
    while waiting:
        file = waiting.pop()
        content = file.read_bytes()
        waiting += [unused.pop(name) for name in list(unused) if name in content]
        yield "index.html" if file.name == EXPORT_PAGE else file.relative_to(site).as_posix(), content
    yield "licences.txt", (site / "licences.txt").read_bytes()
