import pytest
from flask.testing import FlaskClient

from serving import csrf_token
from support import stand_in_model
from tickercast.server.admin import access, add_admin
from tickercast.server.jobs import queue, records
from tickercast.server.site import create_app


class Admin(FlaskClient):
    """A signed-in visitor, whose jobs run in this process."""

    def send(self, path, **fields):
        return self.post(f"/admin/{path}", data=fields | {"csrf_token": self.token}, follow_redirects=True)

    def work(self):
        for lane in queue.lanes():
            while task := lane.huey.dequeue():
                lane.huey.execute(task)

    def job(self, path, **fields):
        """Send a form, run the job that it queues, and check that the job's page shows."""
        reply = self.send(path, **fields)
        assert reply.status_code == 200, reply.text
        self.work()
        assert self.get(reply.request.path).status_code == 200
        return records.find(int(reply.request.path.rpartition("/")[2]))


@pytest.fixture
def app():
    app = create_app()
    add_admin(app)
    app.testing = True
    return app


@pytest.fixture
def admin(app):
    admin = Admin(app, app.response_class)
    admin.token = csrf_token(admin.get(f"/{access.sign_in_link(app)}", follow_redirects=True).text)
    return admin


@pytest.fixture
def add_version():
    """`add_version(symbol, like, **card)` stores a `gru` that is really a shipped model, with no training."""

    def add_version(symbol, like="walk", family="gru", **card):
        return stand_in_model(symbol, family, like, **{"cutoff": "2018-06-01"} | card)

    return add_version
