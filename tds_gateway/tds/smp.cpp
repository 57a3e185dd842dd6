#include "tds_gateway/tds/smp.hpp"

namespace scd::tds {
namespace {

constexpr uint8_t signature = 0x53;
constexpr size_t header_size = 16;

}  // namespace

std::optional<SmpFrame> front_frame(ByteView input) {
    if (input.size() < header_size) {
        return std::nullopt;
    }
    Reader reader(input);
    const bool is_smp = reader.u8() == signature;
    const uint8_t kind = reader.u8();
    const uint16_t session = reader.u16();
    const size_t size = reader.u32();
    const bool is_control = kind == SmpFrame::Open || kind == SmpFrame::Acknowledge || kind == SmpFrame::Close;
    if (!is_smp || (kind != SmpFrame::Data && !is_control) || size < header_size ||
        size > header_size + (is_control ? 0 : UINT16_MAX)) {
        throw ProtocolError("A MARS frame is malformed.");
    }
    if (size > input.size()) {
        return std::nullopt;
    }
    return SmpFrame{static_cast<SmpFrame::Kind>(kind), session, reader.u32(), reader.u32(),
                    reader.bytes(size - header_size)};
}

Bytes encode(const SmpFrame& frame) {
    Bytes bytes;
    bytes.reserve(frame.size());
    Writer(bytes).u8(signature).u8(frame.kind).u16(frame.session).u32(frame.size());
    Writer(bytes).u32(frame.sequence).u32(frame.window).bytes(frame.payload);
    return bytes;
}

SmpSession::SmpSession(const SmpFrame& open, ByteSink output) : id_(open.session), output_(std::move(output)) {
    receive(open);
}

void SmpSession::receive(const SmpFrame& frame) {
    if (frame.kind == SmpFrame::Data && frame.sequence != ++received_) {
        throw ProtocolError("A MARS frame is out of sequence.");
    }
    if (static_cast<int32_t>(frame.window - peer_window_) > 0) {
        peer_window_ = frame.window;
    }
    for (; frame.kind != SmpFrame::Close && !held_.empty() && may_send(); held_.pop_front()) {
        held_bytes_ -= held_.front().size();
        emit(SmpFrame::Data, held_.front());
    }
}

void SmpSession::acknowledge() {
    if (received_ + window_size - window_ >= window_size / 2) {
        emit(SmpFrame::Acknowledge);
    }
}

void SmpSession::send(ByteView packet) {
    if (held_.empty() && may_send()) {
        emit(SmpFrame::Data, packet);
        return;
    }
    held_.emplace_back(packet.begin(), packet.end());
    held_bytes_ += packet.size();
}

void SmpSession::close() { emit(SmpFrame::Close); }

void SmpSession::emit(SmpFrame::Kind kind, ByteView payload) {
    sent_ += kind == SmpFrame::Data ? 1 : 0;
    window_ = received_ + window_size;
    output_(encode({kind, id_, sent_, window_, payload}));
}

}  // namespace scd::tds
