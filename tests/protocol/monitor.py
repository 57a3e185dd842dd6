"""The HTTP side of a gateway that was started with --metrics."""

import http.client
import re


def fetch(gateway, path, method="GET"):
    port = gateway.logged(r'event=monitoring listen="127.0.0.1:(\d+)"')[1]
    connection = http.client.HTTPConnection("127.0.0.1", int(port), timeout=60)
    connection.request(method, path)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def metric(gateway, name):
    return float(re.search(rf"^scd_gateway_{name} (.*)", fetch(gateway, "/metrics")[1], re.MULTILINE)[1])
