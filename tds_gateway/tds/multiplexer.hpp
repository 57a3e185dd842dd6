#pragma once

#include <map>
#include <memory>

#include "tds_gateway/tds/memory_budget.hpp"
#include "tds_gateway/tds/requests.hpp"
#include "tds_gateway/tds/smp.hpp"

namespace scd::tds {

inline constexpr size_t mebibyte = size_t{1024} * 1024;

struct ClientLimits {
    size_t request_bytes = 64 * mebibyte;
    size_t spool_bytes = 64 * mebibyte;
    size_t sessions = 128;
};

// The server's end of a connection after login, with or without MARS. It turns the client's bytes into requests,
// which take turns, and carries each reply back. It answers attentions and refusals itself, and does no I/O.
class Multiplexer {
public:
    struct Setup {
        bool mars = false;
        Framing framing;
        ClientLimits limits;
    };

    Multiplexer(const Setup& setup, MemoryBudget& budget, ByteSink output);

    // Returns how many bytes it used. It leaves a partial frame, and all while too much of a bulk load is waiting.
    size_t receive(ByteView input);
    // The client is gone: all its requests stop.
    void disconnect();

    // Starts the next request, if one is waiting. It lives until finish(). A bulk load may still be arriving.
    Request* start();
    // Whether the running request should produce more of its reply. Over MARS, a reply that is not being read
    // is spooled only to let another request run.
    bool wants_reply();
    void send(ByteView packet);
    void finish();

    [[nodiscard]] bool is_idle() const;
    [[nodiscard]] Framing framing() const { return setup_.framing; }

private:
    struct Session {
        std::optional<SmpSession> smp;
        ByteQueue partial;                 // of a packet that MARS frames have cut
        std::shared_ptr<Request> request;  // the latest, until it is finished
        bool is_surplus = false;           // opened past the limit
        std::string refusal;               // why the rest of the request is being dropped
    };

    void receive(const SmpFrame& frame);
    void receive(uint16_t id, const Packet& packet);
    void interrupt(uint16_t id);
    void refuse(uint16_t id, const std::string& reason);
    void drop_unstarted(Session& session);
    void send(Session& session, ByteView packet);
    void answer(Session& session, ByteView tokens);
    [[nodiscard]] bool is_flooded() const;
    [[nodiscard]] size_t spooled() const;
    void account();

    Setup setup_;
    MemoryBudget& budget_;
    MemoryBudget::Share share_;
    ByteSink output_;
    std::map<uint16_t, Session> sessions_;
    std::deque<std::shared_ptr<Request>> waiting_;
    std::shared_ptr<Request> running_;
    bool running_is_orphaned_ = false;  // its session has closed
    uint8_t owed_reset_ = 0;            // asked for by a request that never ran
};

}  // namespace scd::tds
