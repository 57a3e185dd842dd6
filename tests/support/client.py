"""A python-tds connection that gives results as the SQL cases spell them."""

import datetime
import decimal

import pytds

TIMEOUT_SECONDS = 300


def spell(value):
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return "1" if value else "0"
    if isinstance(value, bytes):
        return f"0x{value.hex().upper()}"
    if isinstance(value, decimal.Decimal):
        digits = f"{value:f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    if isinstance(value, datetime.datetime):
        fraction = value.microsecond
        return value.isoformat(" ", "microseconds" if fraction % 1000 else "milliseconds" if fraction else "seconds")
    return str(value)


class Client:
    """Errors are raised as pytds.Error."""

    def __init__(self, host, port, **options):
        options = {"autocommit": True, "timeout": TIMEOUT_SECONDS, "login_timeout": 60, **options}
        self.connection = pytds.connect(host, port=port, validate_host=False, disable_connect_retry=True, **options)
        self.messages = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.connection.close()

    def results(self, sql):
        """Run a batch, and return (column names, rows) for each result set. What it prints is kept in `messages`."""
        results = []
        with self.connection.cursor() as cursor:
            cursor.execute(sql)
            more = True
            while more:
                if cursor.description:
                    results.append(([column[0] for column in cursor.description], cursor.fetchall()))
                more = cursor.nextset()
            self.messages = [str(message) for _, message in cursor.messages]
        return results

    def run(self, sql):
        """Run a batch, and return its result sets as lines: a header, then a|b for each row."""
        return ["|".join(map(spell, row)) for names, rows in self.results(sql) for row in [names, *rows]]

    def rows(self, sql):
        """The rows of the first result set."""
        return [tuple(row) for row in self.results(sql)[0][1]]

    def value(self, sql):
        return self.rows(sql)[0][0]
