"""A loopback TCP proxy whose connections a test can cut."""

import contextlib
import socket
import threading

from support.warehouses import split_address


class Proxy:
    """`tamper(data, to_server)`, when set, sees each chunk and returns whether to pass it on."""

    def __init__(self, target):
        self.target = split_address(target)
        self.tamper = None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets = set()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._shut(self._listener)
        self._listener.close()
        self.cut()

    def cut(self):
        """End every open connection. New ones are still accepted."""
        self._shut(*self._sockets.copy())

    @staticmethod
    def _shut(*sockets):
        for each in sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client):
        with contextlib.suppress(OSError), client, socket.create_connection(self.target) as server:
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._sockets.update((client, server))
            replies = threading.Thread(target=self._pump, args=(server, client, False), daemon=True)
            replies.start()
            self._pump(client, server, True)
            replies.join()
            self._sockets.difference_update((client, server))

    def _pump(self, source, sink, to_server):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                tamper = self.tamper
                if not tamper or tamper(data, to_server):
                    sink.sendall(data)
        self._shut(source, sink)
