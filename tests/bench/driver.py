"""The real window, on a virtual display of its own, driven through WebKitWebDriver. Linux only."""

import json
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from measure import BenchError
from services import PATIENCE_SECONDS, background, free_port, installed, wait_for
from workspace import HERE

# The driver starts the program, so a shell notes the moment and the process id, and then becomes the program.
LAUNCHER = 'echo "$$ ${EPOCHREALTIME/,/.}" > "$0"; exec "$@"'
CALL = """
const [name, values, done] = arguments;
probes[name](...values).then((result) => done({ result }), (error) => done({ problem: String(error) }));
"""


def request(port: int, method: str, path: str, body: object = None) -> Any:
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS + 10)) as connection:
        connection.request(method, path, None if body is None else json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
    if response.status != 200:
        raise BenchError(f"WebKitWebDriver: {value}")
    return value


@dataclass(frozen=True)
class Window:
    port: int
    session: str
    process_id: int
    started_at: float

    def probe(self, name: str, *values: object) -> Any:
        """Runs one of probes.js's functions in the page, and waits for its result."""
        script = (HERE / "probes.js").read_text(encoding="utf-8") + CALL
        said = request(self.port, "POST", f"{self.session}/execute/async", {"script": script, "args": [name, values]})
        if "problem" in said:
            raise BenchError(f"in the window, {name}: {said['problem']}")
        return said.get("result")

    def peak_bytes(self) -> int:
        """Of the program itself, without WebKit's own processes."""
        [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process_id}/status").read_text())
        return int(kilobytes) * 1024


@contextmanager
def driver(environment: dict[str, str]) -> Iterator[int]:
    """Gives the driver's port."""
    xvfb = [installed("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp", "-noreset"]
    with background(xvfb, stdout=subprocess.PIPE) as screen:
        display = screen.stdout.readline().decode().strip() if screen.stdout else ""
        if not display:
            raise BenchError("Xvfb did not start")
        settings = {"DISPLAY": f":{display}", "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        settings |= {"TAURI_WEBVIEW_AUTOMATION": "true"}
        # Xvfb has no GPU. WebKit would composite through an emulated one, and nine tenths of a frame would time that.
        settings |= {"WEBKIT_DISABLE_COMPOSITING_MODE": environment.get("WEBKIT_DISABLE_COMPOSITING_MODE", "1")}
        port = free_port()

        def is_listening() -> bool:
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        command = [installed("dbus-run-session"), "--", installed("WebKitWebDriver"), f"--port={port}"]
        with background(command, env=environment | settings) as process:
            wait_for("WebKitWebDriver", process, is_listening)
            yield port


@contextmanager
def launched(port: int, program: Path, store: str, note: Path) -> Iterator[Window]:
    options = {"binary": installed("bash"), "args": ["-c", LAUNCHER, str(note), str(program), store]}
    wanted = {"webkitgtk:browserOptions": options, "timeouts": {"script": PATIENCE_SECONDS * 1000}}
    session = "/session/" + request(port, "POST", "/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
    process_id, started_at = note.read_text().split()
    try:
        # A script that waits in the blank page before the program's own would be lost with it.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while request(port, "GET", f"{session}/url") in ("", "about:blank") and time.monotonic() < deadline:
            time.sleep(0.01)
        yield Window(port, session, int(process_id), float(started_at))
    finally:
        request(port, "DELETE", session)
        # Or its ending would be timed with whatever runs next.
        time.sleep(0.5)
