import socket
import subprocess
import sys

import pytest

from fakes import FakeYahoo
from support import made_up_prices, run, save_csv
from tickercast.prices import store
from tickercast.server.site import create_app


@pytest.fixture
def client():
    return create_app().test_client()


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
