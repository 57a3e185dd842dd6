"""What the gateway adds to a query that it only relays."""

import os
import statistics
import subprocess
import tempfile

from benchmarks.harness import (
    PASSWORD,
    SERVER,
    USER,
    Connection,
    Settings,
    gateway,
    numbers,
    print_header,
    print_row,
    scratch,
    seconds,
)

QUERIES = 2000


def freetds(address: str, database: str, script: str) -> None:
    # A client in C, so that its own time does not hide the gateway's. It encrypts on both routes.
    host, port = address.rsplit(":", 1)
    with tempfile.NamedTemporaryFile("w") as settings:
        settings.write(f"[bench]\nhost = {host}\nport = {port}\ntds version = 7.4\nencryption = require\n")
        settings.flush()
        subprocess.run(
            ["tsql", "-S", "bench", "-U", USER, "-D", database, "-o", "fhq"],
            input=f"{PASSWORD}\n{script}exit\n",
            text=True,
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "FREETDSCONF": settings.name},
            start_new_session=True,
        )


def relay(settings: Settings) -> None:
    rows = settings.size(1_000_000)
    with gateway(settings) as running, scratch(running) as through:
        database = through.database or ""
        through.run(f"SELECT i, CONCAT(N'A line of text, number ', i) AS line INTO dbo.Big FROM {numbers(rows)}")
        settings.maintain()
        direct = Connection(SERVER, database)
        small: list[list[float]] = [[], []]
        large: list[list[float]] = [[], []]
        for _ in range(QUERIES):
            for connection, taken in zip((direct, through), small, strict=True):
                taken.append(seconds(connection.run, "SELECT 1") * 1000)
        direct.driver.close()
        for _ in range(settings.rounds * 3):
            for address, taken in zip((SERVER, running.address), large, strict=True):
                taken.append(seconds(freetds, address, database, "SELECT * FROM dbo.Big\ngo\n"))
        print_header("Relayed queries", ["Query", "Direct", "Through the gateway"])
        print_row(["SELECT 1, ms", *map(statistics.median, small)])
        print_row([f"{rows:,} rows, seconds", *map(statistics.median, large)])
