#include "tds_gateway/transport/channel.hpp"

#include <netinet/tcp.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/write.hpp>

namespace scd::transport {
namespace {

using boost::system::error_code;
using namespace std::chrono_literals;

std::string reason_for(const error_code& error) {
    return error == asio::error::eof ? "The other end closed the connection." : error.message() + ".";
}

}  // namespace

Channel::Channel(tcp::socket socket, std::shared_ptr<Wakeup> wakeup)
    : socket_(std::move(socket)), wakeup_(std::move(wakeup)), deadline_(wakeup_->executor()) {}

std::shared_ptr<Channel> Channel::accepted(tcp::socket socket, std::shared_ptr<Wakeup> wakeup) {
    auto channel = std::make_shared<Channel>(std::move(socket), std::move(wakeup));
    error_code already_gone;
    channel->peer_ = address_of(channel->socket_.remote_endpoint(already_gone));
    channel->start();
    return channel;
}

std::shared_ptr<Channel> Channel::connect(const Address& address, std::shared_ptr<Wakeup> wakeup) {
    const auto resolver = std::make_shared<tcp::resolver>(wakeup->executor());
    auto channel = std::make_shared<Channel>(tcp::socket(resolver->get_executor()), std::move(wakeup));
    channel->peer_ = address;
    const auto connected = [channel](const error_code& error, const tcp::endpoint& /*endpoint*/) {
        error ? channel->close(reason_for(error)) : channel->start();
    };
    resolver->async_resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service,
                            [=, kept = resolver](const error_code& error, const tcp::resolver::results_type& found) {
                                if (error || channel->is_closed()) {
                                    channel->close(reason_for(error));
                                } else {
                                    asio::async_connect(channel->socket_, found, connected);
                                }
                            });
    return channel;
}

void Channel::start() {
    error_code ignored;
    socket_.set_option(tcp::no_delay(true), ignored);
    // As SQL Server does, so that a peer that vanished does not hold its locks for hours.
    socket_.set_option(asio::socket_base::keep_alive(true), ignored);
    for (const auto& [option, seconds] : {std::pair(TCP_KEEPIDLE, 30), std::pair(TCP_KEEPINTVL, 5)}) {
        setsockopt(socket_.native_handle(), IPPROTO_TCP, option, &seconds, sizeof seconds);
    }
    socket_.non_blocking(true, ignored);
    started_ = true;
    read();
    flush();
    changed();
}

void Channel::consume(size_t count) {
    input_.consume(count);
    read();
}

void Channel::read() {
    if (!started_ || reading_ || is_closed() || input_.size() >= high_water) {
        return;
    }
    reading_ = true;
    socket_.async_read_some(asio::buffer(read_buffer_), [self = shared_from_this()](error_code error, size_t size) {
        self->reading_ = false;
        if (error) {
            self->close(reason_for(error));
            return;
        }
        self->receive({self->read_buffer_.data(), size});
        self->changed();
        self->read();
    });
}

void Channel::receive(tds::ByteView bytes) {
    if (!tls_) {
        input_.append(bytes);
        return;
    }
    try {
        tls_->receive(bytes);
        if (!tls_->decrypt(input_)) {
            close(reason_for(asio::error::eof));
        }
    } catch (const TlsError& error) {
        close(error.what());
    }
}

void Channel::send(tds::ByteView bytes) {
    if (is_closed()) {
        return;
    }
    if (tls_) {
        tls_->encrypt(bytes);
        tls_->take_ciphertext(queued_);
    } else {
        tds::Writer(queued_).bytes(bytes);
    }
}

void Channel::flush() {
    if (!started_ || is_closed() || queued_.empty() || !writing_.empty()) {
        return;
    }
    // Nearly always the socket takes it all at once. If it fails, so does the write below.
    error_code deferred;
    const size_t written = socket_.write_some(asio::buffer(queued_), deferred);
    writing_.assign(queued_.begin() + static_cast<ptrdiff_t>(written), queued_.end());
    queued_.clear();
    if (writing_.empty()) {
        return;
    }
    asio::async_write(socket_, asio::buffer(writing_), [self = shared_from_this()](error_code error, size_t /*size*/) {
        self->writing_.clear();
        error ? self->close(reason_for(error)) : self->flush();
        self->changed();
    });
}

void Channel::start_tls(TlsEngine engine) {
    tls_ = std::move(engine);
    const tds::ByteQueue early = std::exchange(input_, {});
    receive(early.view());
}

void Channel::close(const std::string& reason) {
    if (is_closed()) {
        return;
    }
    close_reason_ = reason;
    error_code ignored;
    socket_.close(ignored);
    deadline_.cancel();
    changed();
}

void Channel::close_after(std::chrono::milliseconds patience, const std::string& reason) {
    if (is_closed()) {
        return;
    }
    deadline_.expires_after(patience);
    deadline_.async_wait([self = shared_from_this(), reason](const error_code& cancelled) {
        if (!cancelled && self->deadline_.expiry() <= std::chrono::steady_clock::now()) {
            self->close(reason);
        }
    });
}

void Channel::keep_open() { deadline_.expires_at(asio::steady_timer::time_point::max()); }

Task<> Channel::finish() {
    flush();
    close_after(5s, "The other end did not read the last reply.");
    while (!is_closed() && unsent() > 0) {
        co_await wakeup_->wait();
    }
    close();
}

Task<> Channel::wait() {
    if (is_closed()) {
        throw ConnectionLost(close_reason_);
    }
    return wakeup_->wait();
}

void Channel::changed() {
    if (listener_) {
        listener_();
    }
    wakeup_->notify();
}

tcp::acceptor listen(const asio::any_io_executor& executor, const Address& address) {
    try {
        const auto found =
            tcp::resolver(executor).resolve(address.host, std::to_string(address.port), tcp::resolver::passive);
        return {executor, found.begin()->endpoint()};
    } catch (const boost::system::system_error& error) {
        fail("Cannot listen on {}: {}.", address.shown(), error.code().message());
    }
}

Address address_of(const tcp::endpoint& endpoint) { return {endpoint.address().to_string(), endpoint.port()}; }

}  // namespace scd::transport
