"""A static host on loopback that can pose as a real one: gzip, a round trip, and one shared line."""

import gzip
import mimetypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

PACKET = 16_000


@dataclass(frozen=True)
class Line:
    name: str
    megabits: float = 0
    """0 is as fast as loopback, with no gzip."""
    round_trip: float = 0


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def hosted(folder: Path, line: Line) -> Iterator[str]:
    files = {f"/{file.relative_to(folder).as_posix()}": file for file in folder.rglob("*") if file.is_file()}
    bodies = {path: file.read_bytes() for path, file in files.items()}
    if line.megabits:
        bodies = {path: gzip.compress(body, 6) for path, body in bodies.items()}
    in_use = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):  # A page that closes drops its requests.
                super().handle()

        def do_GET(self) -> None:
            path = urlsplit(self.path).path
            body = bodies[path]
            time.sleep(line.round_trip)
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=600")  # as GitHub Pages sends
            if not line.megabits:
                self.end_headers()
                self.wfile.write(body)
                return
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            for start in range(0, len(body), PACKET):
                packet = body[start : start + PACKET]
                with in_use:
                    time.sleep(8 * len(packet) / (1e6 * line.megabits))
                self.wfile.write(packet)

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
