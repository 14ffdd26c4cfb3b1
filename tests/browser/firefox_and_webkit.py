"""The site in Firefox and in WebKit, which is every iPhone's engine. Only `make test-browsers` runs this."""

import io
import shutil
import socket

import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.support.wait import WebDriverWait

from support import made_up_prices, run, save_csv

PATIENCE_S = 60
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.region.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.forceResolve": "127.0.0.1",
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,  # No DNS over HTTPS.
    "toolkit.telemetry.enabled": False,
}
VIEWS = {
    "forecast?symbol=A": "ranges have",
    "record?symbol=A": "The biggest misses",
    "watchlist": "symbols, forecast by",
    "portfolio": "80% chance",
    "lab?symbol=A": "Trained for 30 epochs",
    "models": "Standard model",
    "storage": "Your data",
}


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.fail(f"This needs {names[0]} on the PATH. See docs/architecture.md.")


def firefox(proxy):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.proxy = program("firefox-esr", "firefox"), proxy
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(proxy):
    options = webdriver.WebKitGTKOptions()
    options.proxy = proxy
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program("WebKitWebDriver")))


@pytest.fixture(params=[firefox, webkit])
def driver(request, monkeypatch):
    """A browser whose proxy is a closed port, so that it reaches loopback alone."""
    monkeypatch.setenv("SE_OFFLINE", "true")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        proxy = Proxy({"httpProxy": address, "sslProxy": address, "noProxy": ["127.0.0.1"]})
        with request.param(proxy) as driver:
            driver.implicitly_wait(PATIENCE_S)
            yield driver


def workers_have_webgl(driver, host):
    (host.folder / "probe.html").write_text("<title>Probe</title>")
    (host.folder / "probe.js").write_text("postMessage(!!new OffscreenCanvas(1, 1).getContext('webgl2'))")
    driver.get(f"{host.url}probe.html")
    return driver.execute_async_script(
        "const [done] = arguments, worker = new Worker('probe.js');"
        "worker.onmessage = ({data}) => done(data); worker.onerror = () => done(false)"
    )


def text_of(driver, selector):
    return driver.execute_script("return document.querySelector(arguments[0])?.textContent ?? ''", selector)


def wait_for(driver, text, selector="main"):
    try:
        WebDriverWait(driver, PATIENCE_S, 0.2).until(lambda _: text in text_of(driver, selector))
    except Exception as error:
        error.add_note(f"No {text!r} in {selector}. The page says: {text_of(driver, 'body')[:2000]}")
        raise
    assert text_of(driver, "[role=alert]") == ""


def check_forecast(driver, file):
    """The headline's range is Python's."""
    last = pd.read_csv(io.StringIO(run("forecast", file, "--format", "csv").stdout)).iloc[-1]
    wait_for(driver, file.stem, "[aria-busy=false] h1")
    for level in ("q0.1", "q0.9"):
        wait_for(driver, f"{last[level]:.2f}", ".headline")


def drop(driver, file):
    driver.find_element(By.CSS_SELECTOR, "input[type=file]").send_keys(str(file))
    check_forecast(driver, file)


def hold(driver, name):
    driver.execute_script("location.hash = '/portfolio'")
    symbol, shares, *_ = driver.find_elements(By.CSS_SELECTOR, ".add-holding input")
    symbol.send_keys(name)
    shares.send_keys("10", webdriver.Keys.ENTER)
    wait_for(driver, name, "[aria-label=Holdings]")


def visit_every_view(driver):
    for address, text in VIEWS.items():
        driver.execute_script("location.hash = arguments[0]", f"/{address}")
        wait_for(driver, text)
        if address.startswith("lab"):
            driver.switch_to.frame(driver.find_element(By.TAG_NAME, "iframe"))
            driver.find_element(By.CSS_SELECTOR, "canvas, svg")
            driver.switch_to.default_content()


def test_every_view_an_import_and_webgl_work_and_go_on_without_the_server(driver, publish, tmp_path):
    names = ["A", "B", "MINE", "LATER"]
    files = {name: save_csv(made_up_prices(700, name, seed), tmp_path) for seed, name in enumerate(names)}
    host = publish(files["A"], files["B"])

    has_webgl = workers_have_webgl(driver, host)
    driver.get(f"{host.url}?backend=webgl#/forecast?symbol=B")
    check_forecast(driver, files["B"])
    wait_for(driver, "with WebGL" if has_webgl else "can't be used here", "footer")

    driver.get(f"{host.url}#/forecast?symbol=A")
    check_forecast(driver, files["A"])
    wait_for(driver, "with WebAssembly", "footer")
    drop(driver, files["MINE"])
    hold(driver, "MINE")
    visit_every_view(driver)
    wait_for(driver, "Ready offline", "footer")

    host.stop()
    driver.get("about:blank")
    driver.get(f"{host.url}#/forecast?symbol=MINE&from=file")
    check_forecast(driver, files["MINE"])
    drop(driver, files["LATER"])
    visit_every_view(driver)
