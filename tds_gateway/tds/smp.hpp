#pragma once

#include <deque>
#include <optional>

#include "tds_gateway/tds/packet.hpp"

// MC-SMP, the framing under MARS: several sessions on one connection, each with a window of frames.
namespace scd::tds {

struct SmpFrame {
    enum Kind : uint8_t { Open = 1, Acknowledge = 2, Close = 4, Data = 8 };

    Kind kind;
    uint16_t session;
    uint32_t sequence;
    uint32_t window;  // the highest sequence number that the sender accepts
    ByteView payload;

    [[nodiscard]] size_t size() const { return 16 + payload.size(); }
};

// The frame at the front of `input`, once all of it is there.
std::optional<SmpFrame> front_frame(ByteView input);
Bytes encode(const SmpFrame& frame);

// The server's end of one session. It never answers an Open, which would make a Windows client hang up.
class SmpSession {
public:
    SmpSession(const SmpFrame& open, ByteSink output);

    // Takes the peer's window from any frame, and checks the order of Data.
    void receive(const SmpFrame& frame);
    // Reopens the peer's window if half of it is used. For when no Data will follow soon.
    void acknowledge();
    // Sends one TDS packet, or holds it until the window opens.
    void send(ByteView packet);
    void close();

    [[nodiscard]] size_t held_bytes() const { return held_bytes_; }

private:
    static constexpr uint32_t window_size = 4;

    [[nodiscard]] bool may_send() const { return static_cast<int32_t>(peer_window_ - sent_) > 0; }
    void emit(SmpFrame::Kind kind, ByteView payload = {});

    uint16_t id_;
    ByteSink output_;
    uint32_t sent_ = 0;
    uint32_t received_ = 0;
    uint32_t peer_window_ = window_size;
    uint32_t window_ = window_size;
    std::deque<Bytes> held_;
    size_t held_bytes_ = 0;
};

}  // namespace scd::tds
