"""Throw-away database servers and a local Spark, for tests and benchmarks."""

import os
import shutil
import socket as sockets
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path


class Missing(Exception):
    """This machine lacks a program. The message says how to get it."""


def program(name, remedy, *also):
    found = shutil.which(name) or next(map(str, also), None)
    if not found:
        raise Missing(f"{name} is not installed; {remedy}")
    return found


@contextmanager
def postgres(**settings):
    """The URL of a superuser. Text sorts as in English there, not by code point."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    tools = Path(program("initdb", "install PostgreSQL 15 or later", *debians)).resolve().parent
    owner = {"user": "postgres"} if os.geteuid() == 0 else {}  # the server refuses to run as root
    with tempfile.TemporaryDirectory(prefix="sqlmine-pg-", dir="/tmp") as folder:
        if owner:
            shutil.chown(folder, **owner)

        def run(tool, *arguments):
            command = [tools / tool, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, cwd=folder, check=True, capture_output=True, **owner)

        english = ["--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync", *english)
        settings = {"listen_addresses": "''", "unix_socket_directories": folder, **settings}
        options = " ".join(f"-c {name}={value}" for name, value in settings.items())
        run("pg_ctl", "-o", options, "-l", f"{folder}/log", "start")
        try:
            yield f"postgresql://postgres@/postgres?host={folder}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@contextmanager
def _serving(command, socket):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet) as server:
        try:
            while not socket.exists():
                assert server.poll() is None, f"{command[0]} did not start"
                time.sleep(0.02)
            yield
        finally:
            server.kill()


@contextmanager
def pgbouncer(url, mode):
    """The same database behind a pool of three sessions."""
    from psycopg.conninfo import conninfo_to_dict

    pooler = program("pgbouncer", "install PgBouncer", *Path("/usr/sbin").glob("pgbouncer"))
    server = conninfo_to_dict(url)
    as_user = ["-u", "postgres"] if os.geteuid() == 0 else []  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="sqlmine-pool-", dir="/tmp") as folder:
        if as_user:
            shutil.chown(folder, "postgres")
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(
            f"[databases]\n* = host={server['host']} user={server['user']}\n[pgbouncer]\n"
            f"unix_socket_dir = {folder}\nlisten_port = 5432\nauth_type = any\n"
            f"pool_mode = {mode}\ndefault_pool_size = 3\n"
        )
        with _serving([pooler, *as_user, settings], Path(folder, ".s.PGSQL.5432")):
            yield url.replace(server["host"], folder)


@contextmanager
def mariadb():
    """The path of the socket of a server that asks for no password."""
    install = program("mariadb-install-db", "install MariaDB's server")
    server = program("mariadbd", "install MariaDB's server", *Path("/usr/sbin").glob("mariadbd"))
    with tempfile.TemporaryDirectory(prefix="sqlmine-maria-", dir="/tmp") as folder:
        options = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M"]
        options += ["--user=root"] if os.geteuid() == 0 else []
        subprocess.run([install, *options], check=True, capture_output=True)
        socket = Path(folder, "socket")
        options += [f"--socket={socket}", "--skip-networking", "--skip-grant-tables"]
        with _serving([server, *options], socket):
            yield str(socket)


def require(module):
    if not find_spec(module):
        raise Missing(f"{module} is not installed; run: make .venv/has-engines")


@contextmanager
def clickhouse():
    """The URL of a ClickHouse inside this process, which lives while a client is open."""
    require("chdb")
    import clickhouse_connect

    with (
        tempfile.TemporaryDirectory(prefix="sqlmine-chdb-") as folder,
        clickhouse_connect.get_client(dsn=f"chdb://{folder}"),
    ):
        yield f"chdb://{folder}"


def require_spark():
    program("java", "Spark needs Java 17 or later")
    require("pyspark")


@contextmanager
def spark(master="local[2]", **settings):
    require_spark()
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    with tempfile.TemporaryDirectory(prefix="sqlmine-spark-") as folder:
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.warehouse.dir": folder,
            **settings,
        }
        session = SparkSession.builder.master(master).config(map=settings).getOrCreate()
        try:
            yield session
        finally:
            session.stop()


@contextmanager
def spark_with_connect(**settings):
    """A classic session, and a function that opens one over its Spark Connect server."""
    with sockets.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
    }
    opened = []

    def connect():
        from pyspark.sql.connect.session import SparkSession

        opened.append(SparkSession.Builder().remote(f"sc://127.0.0.1:{port}").create())
        return opened[-1]

    os.environ["PYSPARK_DRIVER_PYTHON"] = sys.executable  # the server starts its workers with it
    with spark(**server, **settings) as classic:
        try:
            yield classic, connect
        finally:
            for session in opened:
                session.client.close()
