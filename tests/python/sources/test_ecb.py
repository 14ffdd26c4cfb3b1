"""The ECB's reference rates, from a server on loopback."""

import shutil
import ssl
import subprocess

import numpy as np
import pandas as pd
import pytest

from fakes import FakeEcb, reply
from support import made_up_prices, run
from tickercast import library
from tickercast.prices import store
from tickercast.prices.calendars import dates_ahead
from tickercast.sources.ecb import Ecb
from tickercast.sources.source import (
    CertificateError,
    ChangedFormError,
    OfflineError,
    OutageError,
    UnknownSymbolError,
)
from tickercast.sources.yahoo import Yahoo

DOLLARS, POUNDS = ((made_up_prices(60, seed=seed).bars["close"] / 90).round(4) for seed in (0, 1))


@pytest.fixture
def ecb():
    with FakeEcb() as fake:
        fake.serve("USD", DOLLARS)
        fake.serve("GBP", POUNDS.mask(np.arange(60) == 7))
        yield fake


def test_no_fixing_is_forecast_for_its_holidays(ecb):
    ecb.serve("USD", DOLLARS.set_axis(pd.bdate_range(end="2024-12-24", periods=60)))
    run("fetch", "--source", "ecb", "EURUSD")

    coming = dates_ahead(store.load("EURUSD"), 4).dates
    assert list(coming.strftime("%F")) == ["2024-12-27", "2024-12-30", "2024-12-31", "2025-01-02"]


def test_any_pair_comes_from_the_euros_rates_with_the_ecb_named(ecb):
    assert run("fetch", "--source", "ecb", "EURUSD", "gbpusd=x", "USDEUR").exit_code == 0

    euro, cross = store.load("EURUSD"), store.load("GBPUSD=X")
    np.testing.assert_allclose(euro.bars["close"], DOLLARS)
    np.testing.assert_allclose(cross.bars["close"], (DOLLARS / POUNDS).drop(DOLLARS.index[7]))
    np.testing.assert_allclose(store.load("USDEUR").bars["close"], 1 / DOLLARS)
    assert (euro.security.name, euro.security.currency) == ("EUR in USD (ECB reference rate)", "USD")
    assert cross.security.name == "GBP in USD (from the ECB's reference rates)"
    assert len(ecb.requests) == 2


@pytest.mark.parametrize(
    ("symbol", "answer", "kind"),
    [
        ("AAPL", None, UnknownSymbolError),
        ("EUREUR", None, UnknownSymbolError),
        ("EURXXX", None, UnknownSymbolError),
        ("EURUSD", reply(""), UnknownSymbolError),
        ("EURUSD", reply("<html>Maintenance</html>"), OutageError),
        ("EURUSD", reply("", 503), OutageError),
        ("EURUSD", reply("day,rate\n2024-01-02,1.1"), ChangedFormError),
    ],
)
def test_each_failure_is_named(ecb, symbol, answer, kind):
    ecb.replies["/D.USD.EUR.SP00.A"] = answer
    assert type(library.fetch([symbol], "ecb")[0].error) is kind


def test_offline_stops_a_fetch_before_any_request(monkeypatch):
    monkeypatch.setattr("requests.get", pytest.fail)
    with pytest.raises(OfflineError):
        Ecb().history("EURUSD")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
@pytest.mark.parametrize("source", [Ecb, Yahoo])
def test_a_bad_certificate_is_not_taken_for_no_network(tmp_path, source):
    pem = tmp_path / "self-signed.pem"
    make = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run(["openssl", *make, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    fake = FakeEcb()
    fake.server.socket = context.wrap_socket(fake.server.socket, server_side=True)

    with fake:
        [outcome] = library.fetch(["EURUSD"], source(fake.address.replace("http:", "https:")))

    assert type(outcome.error) is CertificateError
