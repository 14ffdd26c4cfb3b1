import pytest
from flask.testing import FlaskClient

from serving import csrf_token, sign_in_link
from support import stand_in_model
from tickercast import registry
from tickercast.server.admin.serving import MountedAdmin
from tickercast.server.jobs import queue, records
from tickercast.server.site import create_app


class Admin(FlaskClient):
    """A signed-in visitor, whose jobs run in this process."""

    def send(self, path, **fields):
        return self.post(f"/admin/{path}", data=fields | {"csrf_token": self.token}, follow_redirects=True)

    def work(self):
        for lane in queue.LANES:
            queue.run_waiting(lane)

    def job(self, path, **fields):
        """Send a form, run the job that it queues, and check that the job's page shows."""
        reply = self.send(path, **fields)
        assert reply.status_code == 200, reply.text
        self.work()
        assert self.get(reply.request.path).status_code == 200
        return records.find(int(reply.request.path.rpartition("/")[2]))


@pytest.fixture
def app():
    """The site, with the admin's own app as `app.admin`."""
    from tickercast.server.admin.app import create_admin  # It loads matplotlib, which most tests can spare.

    app = create_app()
    app.admin = MountedAdmin(app, create_admin).load()
    app.testing = app.admin.testing = True
    return app


@pytest.fixture
def admin(app):
    admin = Admin(app, app.response_class)
    admin.token = csrf_token(admin.get(sign_in_link(), follow_redirects=True).text)
    return admin


@pytest.fixture
def add_version():
    """`add_version(symbol, like, **card)` stores a `gru` that is really a shipped model, with no training."""

    def add_version(symbol, like="walk", family="gru", **card):
        return stand_in_model(symbol, family, like, **{"cutoff": "2018-06-01"} | card)

    return add_version


@pytest.fixture
def add_model():
    """`add_model(symbol, family, **card)` stores a current model: the random walk under another name."""

    return lambda symbol, family, **card: registry.promote(stand_in_model(symbol, family, **card))
