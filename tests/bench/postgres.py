"""A scratch PostgreSQL on a free loopback port, with its default settings, so that commits are synced."""

import os
import pwd
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import BenchError
from services import background, free_port, installed, wait_for


@dataclass(frozen=True)
class Server:
    address: str
    password: str
    version: str


def program(name: str) -> str:
    """Debian's newest, else whichever is on PATH."""
    return installed(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


@contextmanager
def scratch_server(environment: dict[str, str]) -> Iterator[Server]:
    password, port = secrets.token_hex(16), str(free_port())
    # Not under target/, which the server's own account may be unable to reach.
    with tempfile.TemporaryDirectory() as folder:
        options: dict[str, Any] = {"cwd": folder, "env": environment | {"LC_ALL": "C", "PGPASSWORD": password}}
        Path(folder, "password").write_text(password)
        # PostgreSQL refuses to run as root.
        if os.geteuid() == 0:
            account = pwd.getpwnam("postgres")
            options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
            for path in (folder, Path(folder, "password")):
                os.chown(path, account.pw_uid, account.pw_gid)

        def run(name: str, *arguments: str) -> str:
            done = subprocess.run([program(name), *arguments], capture_output=True, text=True, check=False, **options)
            if done.returncode != 0:
                raise BenchError(f"{name} failed: {done.stderr}")
            return str(done.stdout)

        run("initdb", "-Ddata", "-Uadmin", "--pwfile=password", "-Ascram-sha-256", "-EUTF8", "--no-sync")
        place = ["-h", "127.0.0.1", "-p", port]
        with background([program("postgres"), "-Ddata", *place, "-c", "unix_socket_directories="], **options) as server:
            is_ready = [program("pg_isready"), "-q", *place]
            wait_for("PostgreSQL", server, lambda: subprocess.call(is_ready, **options) == 0)
            # A plain login, since a superuser would skip row security.
            owner = f"CREATE ROLE owner LOGIN PASSWORD '{password}'"
            statements = [owner, "CREATE DATABASE bench OWNER owner", "SHOW server_version"]
            version = run("psql", "-XAtqw", *place, "-Uadmin", "-dpostgres", *(f"-c{sql}" for sql in statements))
            yield Server(f"postgres://owner@127.0.0.1:{port}/bench", password, f"PostgreSQL {version.split()[0]}")
