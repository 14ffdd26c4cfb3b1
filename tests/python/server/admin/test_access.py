import io
import subprocess
import sys
import time

import pytest

from serving import csrf_token, sign_in_link
from support import made_up_prices, run
from tickercast.prices import store
from tickercast.server.admin import secrets
from tickercast.server.admin.app import create_admin
from tickercast.server.admin.serving import MountedAdmin
from tickercast.server.jobs import records
from tickercast.server.site import create_app


def admin_routes(app):
    values = {"number": 1, "path": "index.html", "filename": "admin.css"}
    for rule in app.admin.url_map.iter_rules():
        _, path = rule.build({name: values[name] for name in rule.arguments})
        yield from ((rule.endpoint, method, f"/admin{path}") for method in rule.methods)


def try_password(client, password):
    token = csrf_token(client.get("/admin/sign-in").text)
    return client.post("/admin/sign-in", data={"password": password, "csrf_token": token})


def is_signed_in(client):
    return client.get("/admin/").status_code == 200


def test_signed_out_every_admin_route_refuses(app):
    store.save(made_up_prices(60))
    stranger = app.test_client()
    form = {
        "csrf_token": csrf_token(stranger.get("/admin/sign-in").text),
        "symbol": "DEMO",
        "symbols": "DEMO",
    }
    routes, answered = list(admin_routes(app)), set()

    for endpoint, method, path in routes:
        reply = stranger.open(path, method=method, data=form, query_string={"symbol": "DEMO"})
        if (reply.status_code, reply.location) != (303, "/admin/sign-in"):
            answered.add(endpoint)

    assert len(routes) > 60
    assert answered == {"sign_in", "static"}
    assert store.has("DEMO")
    assert records.recent() == []


def test_signed_in_every_change_needs_the_csrf_token(app, admin):
    posts = [path for _, method, path in admin_routes(app) if method == "POST"]

    assert len(posts) > 10
    assert all("form has expired" in admin.post(path, data={"symbols": "DEMO"}).text for path in posts)
    assert records.recent() == []


def test_the_site_needs_no_sign_in_and_sets_no_cookie(app):
    reply = app.test_client().get("/")

    assert reply.status_code == 200
    assert "Set-Cookie" not in reply.headers


def test_the_address_without_a_slash_leads_to_the_admin(admin):
    assert "Add symbols" in admin.get("/admin").text
    assert "There is nothing here" in admin.get("/admin/nonsense").text


def test_the_link_works_once_and_not_after_an_hour(app, monkeypatch):
    link, late_link = sign_in_link(), sign_in_link()
    first, second, third = (app.test_client() for _ in range(3))

    first.get(link)
    second.get(link)
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    third.get(late_link)

    assert [is_signed_in(client) for client in (first, second, third)] == [True, False, False]


@pytest.mark.parametrize("end", [lambda admin: admin.send("sign-out"), lambda admin: run("password")])
def test_signing_out_or_a_new_password_ends_an_unused_link(app, admin, end):
    link, visitor = sign_in_link(), app.test_client()

    end(admin)

    assert (visitor.get(link).status_code, is_signed_in(visitor)) == (403, False)


def test_the_password_signs_in_and_is_stored_only_as_a_hash(app, home):
    password, client = run("password").stdout.strip(), app.test_client()

    assert try_password(client, password + "x").status_code == 403
    assert not is_signed_in(client)
    try_password(client, password)

    assert is_signed_in(client)
    assert not any(password.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert (home / "admin" / "secrets.json").stat().st_mode & 0o077 == 0


def test_with_no_password_set_none_works(app):
    assert try_password(app.test_client(), "").status_code == 403


def test_guessing_is_throttled_but_the_link_still_works(app):
    password, client = secrets.new_password(), app.test_client()

    assert [try_password(app.test_client(), "guess").status_code for _ in range(6)] == [403] * 5 + [429]
    assert "too many tries" in try_password(client, password).text
    client.get(sign_in_link())
    assert is_signed_in(client)


@pytest.mark.parametrize("end", [lambda admin: admin.send("sign-out"), lambda admin: run("password")])
def test_signing_out_or_a_new_password_ends_even_a_copied_session(app, admin, end):
    copy = app.test_client()
    copy.set_cookie("tickercast_admin", admin.get_cookie("tickercast_admin", path="/admin").value)
    assert is_signed_in(copy)

    end(admin)

    assert not is_signed_in(copy)


def test_only_named_hosts_are_answered_and_behind_a_proxy_the_cookie_needs_tls():
    app = create_app(["stocks.test"])
    MountedAdmin(app, lambda: create_admin(["stocks.test"]))
    client, link = app.test_client(), sign_in_link()

    assert client.get(link, headers={"Host": "stranger.test"}).status_code == 400
    cookie = client.get(link, headers={"Host": "stocks.test"}).headers["Set-Cookie"]
    assert all(flag in cookie for flag in ("Secure", "HttpOnly", "SameSite=Lax"))


def test_an_upload_past_the_limit_is_refused_unread(admin, home):
    reply = admin.post(
        "/admin/symbols/upload",
        input_stream=io.BytesIO(),
        content_type="multipart/form-data; boundary=x",
        environ_overrides={"CONTENT_LENGTH": str(102 * 1024**2)},
    )

    assert (reply.status_code, "100 MB" in reply.text) == (413, True)
    assert not (home / "admin" / "uploads").exists()


def test_the_server_starts_without_pandas_and_no_page_imports_tensorflow(add_version):
    store.save(made_up_prices(60))
    add_version("DEMO")
    script = """
import sys
from tickercast.server.admin import serving
from tickercast.server.jobs import supervisor
from tickercast.server.site import create_app
app = create_app()
link = serving.how_to_sign_in("/")[0].split()[-1]
assert "pandas" not in sys.modules
from tickercast.server.admin.app import create_admin
serving.MountedAdmin(app, create_admin)
client = app.test_client()
client.get(link)
for path in ("", "symbol", "training", "models", "models/compare", "jobs", "publishing", "ledger/symbol"):
    assert client.get(f"/admin/{path}?symbol=DEMO").status_code == 200, path
assert not {"tensorflow", "keras"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
