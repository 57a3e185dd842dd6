#include "tds_gateway/tds/multiplexer.hpp"

#include <algorithm>

#include "tds_gateway/tds/tokens.hpp"

namespace scd::tds {
namespace {

// What may wait in either direction before the sender is made to pause.
constexpr size_t in_flight_bytes = size_t{256} * 1024;

Bytes lone_done(uint16_t status) {
    Bytes tokens;
    Writer writer(tokens);
    write(writer, Done{.status = status});
    return tokens;
}

bool is_request(PacketType type) {
    using enum PacketType;
    return type == Batch || type == Rpc || type == Bulk || type == Transaction;
}

}  // namespace

Multiplexer::Multiplexer(const Setup& setup, MemoryBudget& budget, ByteSink output)
    : setup_(setup), budget_(budget), share_(budget), output_(std::move(output)) {
    if (!setup.mars) {
        sessions_[0];
    }
}

size_t Multiplexer::receive(ByteView input) {
    Reader reader(input);
    while (!is_flooded()) {
        if (const auto frame = setup_.mars ? front_frame(reader.rest()) : std::nullopt) {
            reader.skip(frame->size());
            receive(*frame);
        } else if (const auto packet = setup_.mars ? std::nullopt : front_packet(reader.rest())) {
            reader.skip(packet->bytes.size());
            receive(0, *packet);
        } else {
            break;
        }
    }
    account();
    return reader.since(input).size();
}

void Multiplexer::receive(const SmpFrame& frame) {
    const auto found = sessions_.find(frame.session);
    if (frame.kind == SmpFrame::Open) {
        if (found != sessions_.end()) {
            throw ProtocolError("A MARS session was opened twice.");
        }
        // Up to twice the limit, a session is opened so that its requests can be refused in words.
        if (sessions_.size() >= 2 * setup_.limits.sessions) {
            throw ProtocolError("The client opened far too many MARS sessions.");
        }
        Session& opened = sessions_[frame.session];
        opened.smp.emplace(frame, output_);
        opened.is_surplus = sessions_.size() > setup_.limits.sessions;
        return;
    }
    if (found == sessions_.end()) {
        if (frame.kind == SmpFrame::Data) {
            throw ProtocolError("Data arrived on a MARS session that is not open.");
        }
        return;
    }
    Session& session = found->second;
    session.smp->receive(frame);
    if (frame.kind == SmpFrame::Close) {
        if (running_ && running_->session == frame.session) {
            running_is_orphaned_ = true;
            running_->withdrawn = !std::exchange(running_->complete, true);
            running_->stop.request_stop();
        }
        drop_unstarted(session);
        session.smp->close();
        sessions_.erase(found);
        return;
    }
    session.partial.append(frame.payload);
    while (const auto packet = front_packet(session.partial.view())) {
        session.partial.consume(packet->bytes.size());
        receive(frame.session, *packet);
    }
    // After a whole request, its reply carries the new window.
    if (session.request && (!session.request->complete || session.request->stop.stop_requested())) {
        session.smp->acknowledge();
    }
    if (session.smp->held_bytes() > setup_.limits.spool_bytes + 16 * in_flight_bytes) {
        throw ProtocolError("The client keeps asking on a MARS session, and reads no answer.");
    }
}

void Multiplexer::receive(uint16_t id, const Packet& packet) {
    if (packet.type == PacketType::Attention) {
        interrupt(id);
        return;
    }
    Session& session = sessions_.at(id);
    const bool begins = !session.request || session.request->complete;
    if (begins && session.request && session.request != running_) {
        throw ProtocolError("The client sent a request before the previous one was answered.");
    }
    if (!is_request(packet.type) || (!begins && packet.type != session.request->type)) {
        throw ProtocolError(fmt::format("A packet of type {} is out of place.", static_cast<int>(packet.type)));
    }
    if (begins) {
        const uint8_t reset = packet.status & (packet_status::reset | packet_status::reset_keeping_transaction);
        session.request = std::make_shared<Request>(Request{packet.type, id, reset});
        if (session.is_surplus) {
            session.refusal = fmt::format("A connection may have at most {} MARS sessions.", setup_.limits.sessions);
        } else if (packet.type == PacketType::Bulk) {
            waiting_.push_back(session.request);
        }
    }
    Request& request = *session.request;
    request.complete = packet.is_last();
    request.withdrawn = packet.is_last() && (packet.status & packet_status::ignore) != 0;
    if (session.refusal.empty()) {
        Writer(request.payload).bytes(packet.payload());
    }
    if (request.type == PacketType::Bulk && session.refusal.empty()) {
        return;
    }
    if (request.payload.size() > setup_.limits.request_bytes) {
        refuse(id, fmt::format("The request is larger than the gateway's limit of {} MiB. Send it in parts.",
                               setup_.limits.request_bytes / mebibyte));
    } else if (!session.refusal.empty()) {
        refuse(id, session.refusal);
    } else if (request.payload.size() > in_flight_bytes && budget_.is_spent()) {
        refuse(id, "The gateway's memory for requests is in use by other connections. Try again shortly.");
    } else if (request.withdrawn) {
        drop_unstarted(session);
        answer(session, lone_done(Done::error));
    } else if (request.complete) {
        waiting_.push_back(session.request);
    }
}

void Multiplexer::interrupt(uint16_t id) {
    Session& session = sessions_.at(id);
    if (running_ && session.request == running_) {
        running_->withdrawn = !std::exchange(running_->complete, true);
        running_->stop.request_stop();
        return;
    }
    drop_unstarted(session);
    answer(session, lone_done(Done::attention));
}

// The client hears of it once it has finished sending.
void Multiplexer::refuse(uint16_t id, const std::string& reason) {
    Session& session = sessions_.at(id);
    session.refusal = reason;
    session.request->payload = Bytes();
    std::erase(waiting_, session.request);
    if (session.request->complete) {
        const bool is_rpc = session.request->type == PacketType::Rpc;
        answer(session, error_reply({reason}, is_rpc ? TokenType::DoneProcedure : TokenType::Done));
        drop_unstarted(session);
    }
}

void Multiplexer::drop_unstarted(Session& session) {
    if (session.request && session.request != running_) {
        owed_reset_ = session.request->reset != 0 ? session.request->reset : owed_reset_;
        std::erase(waiting_, std::exchange(session.request, nullptr));
    }
    session.refusal.clear();
}

void Multiplexer::disconnect() {
    waiting_.clear();
    sessions_.clear();
    if (running_ && !std::exchange(running_is_orphaned_, true)) {
        running_->withdrawn = !std::exchange(running_->complete, true);
        running_->stop.request_stop();
    }
}

Request* Multiplexer::start() {
    if (running_ || waiting_.empty()) {
        return nullptr;
    }
    running_ = std::move(waiting_.front());
    waiting_.pop_front();
    running_is_orphaned_ = false;
    if (const uint8_t owed = std::exchange(owed_reset_, 0); running_->reset == 0) {
        running_->reset = owed;
    }
    return running_.get();
}

bool Multiplexer::wants_reply() {
    if (!setup_.mars || running_is_orphaned_ || sessions_.at(running_->session).smp->held_bytes() < in_flight_bytes) {
        return true;
    }
    account();
    if (spooled() < setup_.limits.spool_bytes && !budget_.is_spent()) {
        return !waiting_.empty();
    }
    while (!waiting_.empty()) {
        refuse(waiting_.front()->session,
               fmt::format("Another request on this connection has more unread results than the gateway can hold "
                           "(at most {} MiB). Read or close them first.",
                           setup_.limits.spool_bytes / mebibyte));
    }
    return false;
}

void Multiplexer::send(ByteView packet) {
    if (!running_is_orphaned_) {
        send(sessions_.at(running_->session), packet);
    }
}

void Multiplexer::finish() {
    const std::shared_ptr<Request> request = std::exchange(running_, nullptr);
    if (!running_is_orphaned_) {
        Session& session = sessions_.at(request->session);
        if (request->stop.stop_requested() && !request->attention_answered) {
            answer(session, lone_done(Done::attention));
        }
        if (session.request == request) {
            session.request = nullptr;
        }
    }
    account();
}

void Multiplexer::send(Session& session, ByteView packet) { session.smp ? session.smp->send(packet) : output_(packet); }

void Multiplexer::answer(Session& session, ByteView tokens) {
    MessageWriter(PacketType::Reply, setup_.framing, [&](ByteView packet) { send(session, packet); })
        .write(tokens)
        .finish();
}

bool Multiplexer::is_idle() const { return !running_ && waiting_.empty() && spooled() == 0; }

bool Multiplexer::is_flooded() const {
    const auto floods = [](const std::shared_ptr<Request>& request) {
        return request && !request->complete && request->payload.size() > in_flight_bytes;
    };
    return floods(running_) || std::any_of(waiting_.begin(), waiting_.end(), floods);
}

size_t Multiplexer::spooled() const {
    size_t bytes = 0;
    for (const auto& [id, session] : sessions_) {
        bytes += session.smp ? session.smp->held_bytes() : 0;
    }
    return bytes;
}

void Multiplexer::account() {
    size_t bytes = spooled();
    for (const auto& [id, session] : sessions_) {
        bytes += session.request ? session.request->payload.size() : 0;
    }
    share_.set(bytes);
}

}  // namespace scd::tds
