#include "tds_gateway/tds/packet.hpp"

#include <algorithm>

namespace scd::tds {

std::optional<Packet> front_packet(ByteView input) {
    if (input.size() < packet_header_size) {
        return std::nullopt;
    }
    Reader header(input);
    const auto type = static_cast<PacketType>(header.u8());
    const uint8_t status = header.u8();
    const size_t size = header.big_u16();
    if (type < PacketType::Batch || type > PacketType::Prelogin || size < packet_header_size) {
        throw ProtocolError("The peer does not speak TDS.");
    }
    return size > input.size() ? std::nullopt
                               : std::optional(Packet{type, status, header.big_u16(), input.first(size)});
}

MessageWriter::MessageWriter(PacketType type, Framing framing, ByteSink packet_sink, uint8_t first_status)
    : type_(type), framing_(framing), sink_(std::move(packet_sink)), first_status_(first_status) {}

MessageWriter& MessageWriter::write(ByteView payload) {
    for (Reader reader(payload); !reader.empty();) {
        if (packet_.size() == framing_.packet_size) {
            emit(0);
        }
        Writer(packet_).bytes(reader.bytes(std::min(reader.rest().size(), framing_.packet_size - packet_.size())));
    }
    return *this;
}

void MessageWriter::flush() {
    if (packet_.size() > packet_header_size) {
        emit(0);
    }
}

void MessageWriter::finish(uint8_t status) { emit(status); }

void MessageWriter::emit(uint8_t status) {
    Bytes header;
    Writer(header).u8(static_cast<uint8_t>(type_)).u8(status | std::exchange(first_status_, 0));
    Writer(header).big_u16(packet_.size()).big_u16(framing_.spid).u8(++number_).u8(0);
    std::copy(header.begin(), header.end(), packet_.begin());
    sink_(packet_);
    packet_.resize(packet_header_size);
}

}  // namespace scd::tds
