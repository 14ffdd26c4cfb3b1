"""Headless Chromium under Selenium, able to reach the hosts that it is given and no others."""

import os
import shutil
from collections.abc import Sequence
from urllib.parse import urlsplit
from urllib.request import getproxies

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.options import BaseOptions

from tickercast.sources.source import LOOPBACK
from tickercast.support.errors import TickercastError

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--blink-settings=imagesEnabled=false",
    "--window-size=1280,1000",
)


def start_browser(hosts: Sequence[str]) -> WebDriver:
    """Start Chromium, with an empty profile that chromedriver deletes on `quit`."""
    # With a driver's path in hand, Selenium neither downloads one nor reports its use.
    driver = os.environ.get("SE_CHROMEDRIVER") or shutil.which("chromedriver")
    if driver is None:
        raise TickercastError(
            "yahoo-page needs Chromium and chromedriver on the PATH (on Debian: apt install chromium "
            "chromium-driver). `source=yahoo` needs neither."
        )
    options = Options()
    # Left empty, chromedriver looks for Chrome in the platform's usual places.
    options.binary_location = next(filter(None, map(shutil.which, BROWSERS)), "")
    options.page_load_strategy = "eager"
    # Selenium would reach chromedriver through HTTP_PROXY. The subclass only adds a warning to this.
    BaseOptions.ignore_local_proxy_environment_variables(options)
    for flag in (*FLAGS, *_network_flags(hosts)):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium refuses to start as root with it on
    try:
        browser = WebDriver(options=options, service=Service(executable_path=driver))
    except WebDriverException as error:
        raise TickercastError(f"Chromium could not be started: {first_line(error)}") from error
    browser.set_page_load_timeout(60)
    return browser


def first_line(error: WebDriverException) -> str:
    return (error.msg or type(error).__name__).strip().splitlines()[0]


def _network_flags(hosts: Sequence[str]) -> list[str]:
    """Chromium's flags that let only these hosts resolve, which silences trackers and its own errands."""
    local = set(hosts) <= set(LOOPBACK)
    proxies = [] if local else [urlsplit(address).hostname for address in getproxies().values()]
    rules = ", ".join(["MAP * ~NOTFOUND", *(f"EXCLUDE {host}" for host in [*hosts, *proxies] if host)])
    return [f"--host-resolver-rules={rules}", *(["--no-proxy-server"] if local else [])]
