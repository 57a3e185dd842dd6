"""A TDS client that shows every packet and token, and is as strict as MS-TDS and MC-SMP allow."""

import collections
import socket
import ssl
import struct

from protocol import messages as m

SYN, ACK, FIN, DATA = 1, 2, 4, 8
Frame = collections.namedtuple("Frame", "kind session sequence window payload")


def packets(kind, payload, size=4096, first_status=0, last_status=1):
    room = size - 8
    pieces = [payload[at : at + room] for at in range(0, len(payload), room)] or [b""]
    for index, piece in enumerate(pieces):
        status = (first_status if index == 0 else 0) | (last_status if index == len(pieces) - 1 else 0)
        yield struct.pack(">BBHHBB", kind, status, len(piece) + 8, 0, (index + 1) % 256, 0) + piece


class Stream:
    """A socket that can turn to TLS, with the handshake bare or inside PRELOGIN packets."""

    def __init__(self, connected):
        self.socket, self.tls, self.pending = connected, None, bytearray()
        self.incoming, self.outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        connected.settimeout(120)
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def secure(self, context, wrapped, **options):
        tls = context.wrap_bio(self.incoming, self.outgoing, **options)
        while True:
            try:
                tls.do_handshake()
                finished = True
            except ssl.SSLWantReadError:
                finished = False
            if records := self.outgoing.read():
                self.send_message(m.PRELOGIN, records) if wrapped else self.write(records)
            if finished:
                self.tls = tls
                return
            self.incoming.write(self.read_packet()[8:] if wrapped else self.receive())

    def receive(self):
        if data := self.socket.recv(1 << 16):
            return data
        raise ConnectionError("closed by the other end")

    def write(self, data):
        if self.tls:
            self.tls.write(data)
        self.socket.sendall(self.outgoing.read() if self.tls else data)

    def has_more(self):
        return bool(self.pending or self.incoming.pending)

    def read(self, size):
        while len(self.pending) < size:
            try:
                self.pending += self.tls.read(1 << 16) if self.tls else self.receive()
            except ssl.SSLWantReadError:
                self.incoming.write(self.receive())
        data = bytes(self.pending[:size])
        del self.pending[:size]
        return data

    def read_packet(self):
        header = self.read(8)
        return header + self.read(int.from_bytes(header[2:4], "big") - 8)

    def send_message(self, kind, payload):
        self.write(b"".join(packets(kind, payload)))

    def read_message(self):
        return read_message(self.read_packet)


def read_message(read_packet):
    pieces = [read_packet()]
    while not pieces[-1][1] & 1:
        pieces.append(read_packet())
    return b"".join(piece[8:] for piece in pieces)


class Session:
    """Requests and replies, on a plain connection or on one MARS session."""

    def __init__(self, connection, write_packet, read_packet):
        self.connection, self.write_packet, self.read_packet = connection, write_packet, read_packet

    def send(self, kind, body=b"", **statuses):
        payload = body if kind in (m.ATTENTION, m.BULK) else m.headers(self.connection.transaction) + body
        for packet in packets(kind, payload, **statuses):
            self.write_packet(packet)
        return self

    def reply(self):
        reply = m.Reply(read_message(self.read_packet))
        assert reply.kinds[-1] in ("DONE", "DONEPROC"), reply.kinds
        assert not reply.statuses[-1] & m.MORE
        self.connection.transaction = reply.transaction_after(self.connection.transaction)
        return reply

    def batch(self, sql, **statuses):
        return self.send(m.BATCH, m.wide(sql), **statuses).reply()

    def call(self, procedure, *arguments, **statuses):
        return self.send(m.RPC, m.rpc(procedure, *arguments), **statuses).reply()

    def transact(self, kind, payload=b"\0\0"):
        return self.send(m.TRANSACTION, struct.pack("<H", kind) + payload).reply()

    def value(self, sql):
        return self.batch(sql).ok().rows[0][0]

    def cancel(self):
        """Send an attention, and return the replies up to its acknowledgement."""
        replies = [self.send(m.ATTENTION).reply()]
        while not replies[-1].statuses[-1] & m.ACKNOWLEDGED:
            replies.append(self.reply())
        return replies


class MarsSession(Session):
    def __init__(self, connection, number):
        super().__init__(connection, self._write, self._read)
        self.number, self.frames, self.unread = number, [], collections.deque()
        self.sent = self.received = self.consumed = 0
        self.window = self.peer_window = 4
        self.frame(SYN)

    def frame(self, kind, payload=b""):
        self.sent += kind == DATA
        self.window = self.consumed + 4
        header = struct.pack("<BBHIII", 0x53, kind, self.number, 16 + len(payload), self.sent, self.window)
        self.connection.stream.write(header + payload)

    def accept(self, frame):
        self.frames.append(frame)
        self.received += frame.kind == DATA
        assert frame.kind in (ACK, FIN, DATA) and frame.sequence == self.received <= self.window, frame
        assert self.peer_window <= frame.window <= self.sent + 4, frame
        self.peer_window = frame.window
        if frame.kind == DATA:
            assert int.from_bytes(frame.payload[2:4], "big") == len(frame.payload), "one packet to a frame"
            self.unread.append(frame.payload)

    def _write(self, packet):
        while self.sent == self.peer_window:
            self.connection.read_frame()
        self.frame(DATA, packet)

    def _read(self):
        while not self.unread:
            self.connection.read_frame()
        self.consumed += 1
        if self.window - self.consumed <= 2:
            self.frame(ACK)
        return self.unread.popleft()

    def close(self):
        self.frame(FIN)
        while not self.frames or self.frames[-1].kind != FIN:
            self.connection.read_frame()
        del self.connection.sessions[self.number]


class Connection(Session):
    """Goes as far as PRELOGIN and TLS. `options` adds to the PRELOGIN, and `authority` is a certificate to verify."""

    def __init__(self, host, port, mars=False, strict=False, options=None, authority=None):
        self.stream = Stream(socket.create_connection((host, port)))
        super().__init__(self, self.stream.write, self.stream.read_packet)
        self.transaction, self.sessions = 0, {}
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if authority:
            context.load_verify_locations(authority)
        else:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        if strict:
            context.set_alpn_protocols(["tds/8.0"])
            self.stream.secure(context, False, server_hostname=host)
        usual = {m.VERSION: bytes([16, 0, 0, 0, 0, 0]), m.ENCRYPTION: b"\1", m.MARS: bytes([mars])}
        self.stream.send_message(m.PRELOGIN, m.prelogin({**usual, **(options or {})}))
        self.prelogin = m.parse_prelogin(self.stream.read_message())
        if not strict:
            self.stream.secure(context, True, server_hostname=host)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.socket.close()

    def log_in(self, **fields):
        self.stream.send_message(m.LOGIN, m.login7(**{"library": "wire.py", **fields}))
        self.login_reply = m.Reply(self.stream.read_message())
        return self.login_reply

    def session(self):
        number = next(number for number in range(65536) if number not in self.sessions)
        self.sessions[number] = MarsSession(self, number)
        return self.sessions[number]

    def read_frame(self):
        signature, kind, number, size, sequence, window = struct.unpack("<BBHIII", self.stream.read(16))
        assert signature == 0x53
        self.sessions[number].accept(Frame(kind, number, sequence, window, self.stream.read(size - 16)))


def credentials(warehouse):
    return {"user": warehouse.user, "password": warehouse.password, "database": warehouse.database}


def connect(gateway, mars=False, strict=False, **fields):
    connection = Connection(gateway.host, gateway.port, mars, strict)
    connection.log_in(**{**credentials(gateway.warehouse), **fields}).ok()
    return connection
