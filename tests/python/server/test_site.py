import queue
import socket
import subprocess
import sys
import threading
from functools import partial
from urllib.parse import urlsplit

import pytest
from waitress.server import create_server
from waitress.wasyncore import close_all

from fakes import FakeYahoo
from support import made_up_prices, run, save_csv
from tickercast.prices import store
from tickercast.server.site import create_app, serve


@pytest.fixture
def client():
    return create_app().test_client()


@pytest.fixture
def served(monkeypatch):
    """The port of the real server, which has its own ideas about a proxy's headers."""
    servers, listening = [], queue.Queue()

    def noted(*arguments, **options):
        servers.append(create_server(*arguments, **options))
        return servers[0]

    monkeypatch.setattr("tickercast.server.site.create_server", noted)
    thread = threading.Thread(target=serve, args=[create_app(), 0, listening.put], daemon=True)
    thread.start()
    yield urlsplit(listening.get(timeout=30)).port
    servers[0].trigger.pull_trigger(partial(close_all, servers[0]._map))
    thread.join(30)


def ask(client, symbol):
    return client.post("/api/symbols", json={"symbol": symbol}).json


@pytest.mark.parametrize("symbol", ["^GSPC", "BRK.B", "EURUSD=X", "M&M.NS", "A/B", "..", "50% <b>"])
def test_any_stored_symbol_and_its_model_can_be_loaded(client, add_model, symbol):
    store.save(made_up_prices(60, symbol))
    add_model(symbol, "gru")

    catalogue = client.get("/catalogue.json").json

    assert symbol.encode() in client.get(catalogue["symbols"][0]["file"]).data
    assert client.get(f"{catalogue['models'][-1]['folder']}/model.json").status_code == 200
    assert client.get(f"{catalogue['models'][-1]['folder']}/model.keras").status_code == 404


def test_only_the_embed_may_be_framed_and_it_is_shown_nothing_stored(client):
    store.save(made_up_prices(60, "MINE"))

    assert "Content-Security-Policy" not in client.get("/embed.html").headers
    for page in ("/", "/index.html", "/figures.html"):
        assert client.get(page).headers["Content-Security-Policy"] == "frame-ancestors 'self'"
    assert "MINE" not in client.get("/catalogue.json?embed").text


def test_a_typed_symbol_is_fetched_and_an_unknown_one_is_explained(client):
    with FakeYahoo() as yahoo:
        yahoo.serve(made_up_prices(60, "DEMO"))

        assert ask(client, "demo")["listing"]["symbol"] == "DEMO"
        assert "NOPE" in ask(client, "NOPE")["error"]


def test_a_name_from_the_page_is_never_read_as_a_file(client, tmp_path):
    file = save_csv(made_up_prices(60), tmp_path)

    assert "is not a symbol" in ask(client, str(file))["error"]


def test_a_form_from_another_site_cannot_start_a_fetch(client):
    assert (
        client.post("/api/symbols", data='{"symbol": "DEMO"}', content_type="text/plain").status_code == 415
    )


def test_the_home_folder_is_shown_under_loopback_names_only(client):
    store.save(made_up_prices(60, "MYSECRET"))

    assert b"MYSECRET" in client.get("/catalogue.json", headers={"Host": "127.0.0.1:8437"}).data
    assert client.get("/catalogue.json", headers={"Host": "stranger.test"}).status_code == 400


@pytest.mark.parametrize("host", ["stocks.test", "127.0.0.1:8437"])
def test_behind_a_proxy_the_home_folder_is_not_shown_whatever_name_it_passes_on(host):
    store.save(made_up_prices(60, "MYSECRET"))
    client, headers = create_app(hosts=["stocks.test"]).test_client(), {"Host": host}

    assert client.get("/catalogue.json", headers=headers).json["symbols"][0]["from"] == "sample"
    assert client.get("/stored/prices/MYSECRET", headers=headers).status_code == 404
    assert client.post("/api/symbols", json={"symbol": "MYSECRET"}, headers=headers).status_code == 404


@pytest.mark.parametrize(
    "request_lines",
    [
        "HTTP/1.1\r\nX-Forwarded-For: 203.0.113.9",
        "HTTP/1.1\r\nForwarded: for=203.0.113.9",
        "HTTP/1.1\r\nX-Real-IP: 203.0.113.9",
        "HTTP/1.1\r\nReferer: https://stocks.test/",
        "HTTP/1.1\r\nAccept: text/html,application/xhtml+xml,*/*;q=0.8",
        "HTTP/1.0",
        "HTTP/1.1\r\nReferer: http://localhost:8437/",
    ],
)
def test_a_forwarded_request_gets_nothing_private_although_no_proxy_was_named(served, request_lines):
    def answer(path):
        with socket.create_connection(("127.0.0.1", served)) as link:
            link.sendall(
                f"GET {path} {request_lines}\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n".encode()
            )
            return link.makefile("rb").read()

    store.save(made_up_prices(60, "MYSECRET"))
    is_local = "localhost" in request_lines
    assert [b"MYSECRET" in answer(path) for path in ("/catalogue.json", "/stored/prices/MYSECRET")] == [
        is_local
    ] * 2


def test_the_first_visit_opens_on_a_fetched_price_which_is_not_for_publishing(client, yahoo):
    yahoo.serve(made_up_prices(60, "AAPL"))
    catalogue = client.get("/catalogue.json").json
    assert (catalogue["opening"], catalogue["symbols"][0]["from"]) == ("AAPL", "site")
    assert not store.entry("AAPL").is_chosen


def test_a_home_with_a_fetched_symbol_opens_on_that_and_asks_for_no_other(client, yahoo):
    yahoo.serve(made_up_prices(60))
    run("fetch", "DEMO")
    assert (client.get("/catalogue.json").json["opening"], set(yahoo.asked)) == ("DEMO", {"DEMO"})


def test_with_no_network_the_first_visit_opens_on_a_sample(client, yahoo):
    yahoo.stop()
    assert {listing["from"] for listing in client.get("/catalogue.json").json["symbols"]} == {"sample"}


def test_a_taken_port_gets_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "--port", port, "--no-browser")

    assert result.exit_code == 1
    assert f"Port {port} is taken" in result.stderr


def test_the_site_is_served_without_tensorflow():
    store.save(made_up_prices(60))
    script = (
        "import sys; from tickercast.server.site import create_app; client = create_app().test_client();"
        "assert client.get(client.get('/catalogue.json').json['symbols'][0]['file']).status_code == 200;"
        "assert not {'tensorflow', 'keras'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
