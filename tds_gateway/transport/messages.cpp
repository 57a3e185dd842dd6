#include "tds_gateway/transport/messages.hpp"

namespace scd::transport {
namespace {

constexpr size_t max_login_bytes = size_t{128} * 1024;  // MS-TDS 2.2.6.4

void send_handshake(Channel& channel, TlsEngine& engine, TlsMode mode) {
    Bytes records;
    engine.take_ciphertext(records);
    if (records.empty()) {
        return;
    }
    if (mode == TlsMode::Wrapped) {
        send_message(channel, tds::PacketType::Prelogin, records);
    } else {
        channel.send(records);
        channel.flush();
    }
}

// False if nothing has arrived.
bool receive_handshake(Channel& channel, TlsEngine& engine, TlsMode mode) {
    const auto packet = mode == TlsMode::Wrapped ? tds::front_packet(channel.input()) : std::nullopt;
    if (mode == TlsMode::Wrapped ? !packet : channel.input().empty()) {
        return false;
    }
    if (packet && packet->type != tds::PacketType::Prelogin && packet->type != tds::PacketType::Reply) {
        throw tds::ProtocolError("The other end went on without encryption, which is required.");
    }
    engine.receive(packet ? packet->payload() : channel.input());
    channel.consume(packet ? packet->bytes.size() : channel.input().size());
    return true;
}

}  // namespace

Task<Message> read_message(Channel& channel, tds::PacketType type) {
    Message message;
    for (bool complete = false; !complete;) {
        const auto packet = tds::front_packet(channel.input());
        if (!packet) {
            co_await channel.wait();
            continue;
        }
        if (packet->type != type) {
            throw tds::ProtocolError(
                fmt::format("A packet of type {} is out of place in a login.", static_cast<int>(packet->type)));
        }
        if (tds::Writer(message.payload).bytes(packet->payload()); message.payload.size() > max_login_bytes) {
            throw tds::ProtocolError("A login message is larger than 128 KiB.");
        }
        message.spid = packet->spid;
        complete = packet->is_last();
        channel.consume(packet->bytes.size());
    }
    co_return message;
}

void send_message(Channel& channel, tds::PacketType type, tds::ByteView payload, tds::Framing framing) {
    tds::MessageWriter(type, framing, [&](tds::ByteView packet) { channel.send(packet); }).write(payload).finish();
    channel.flush();
}

Task<> secure(Channel& channel, TlsEngine engine, TlsMode mode) {
    for (;;) {
        bool finished = false;
        try {
            finished = engine.shake_hands();
        } catch (const TlsError&) {
            send_handshake(channel, engine, mode);  // the alert
            throw;
        }
        send_handshake(channel, engine, mode);
        if (finished) {
            channel.start_tls(std::move(engine));
            co_return;
        }
        while (!receive_handshake(channel, engine, mode)) {
            co_await channel.wait();
        }
    }
}

}  // namespace scd::transport
