#include "tds_gateway/doctor/client.hpp"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <thread>

#include "scd_core/values/text.hpp"

namespace scd::doctor {
namespace {

constexpr std::chrono::minutes longest_batch(5);  // and so no call prints its steps

std::atomic<bool> interrupted = false;

void note_interruption(int signal) {
    interrupted = true;
    std::signal(signal, SIG_DFL);
}

// Where the cases' spelling is not that of to_text: a time of day is always shown, and a fraction has 3 or 6 digits.
std::string spelled(const Value& value, const SqlType& type) {
    std::string text = to_text(value);
    const size_t point = text.find('.');
    if (std::holds_alternative<Decimal>(value) && point != std::string::npos) {
        text.resize(text.find_last_not_of('0') + 1);
        text.resize(text.size() - (text.ends_with('.') ? 1 : 0));
    } else if (const auto* time = std::get_if<Timestamp>(&value);
               time != nullptr && !time->offset && type.kind != TypeKind::Date) {
        if (!text.contains(' ')) {
            text += " 00:00:00";
        } else if (point != std::string::npos) {
            text.resize(point + (text.size() - point <= 4 ? 4 : 7), '0');
        }
    }
    return text;
}

void record(const tds::Token& token, const tds::TokenScanner& scanner, Outcome& outcome) {
    if (token.is_row()) {
        const std::vector<Column> columns = scanner.columns();
        size_t at = 0;
        outcome.lines.push_back(
            join(scanner.decode(token), "|", [&](const Value& cell) { return spelled(cell, columns.at(at++).type); }));
    } else if (token.type == tds::TokenType::Columns) {
        outcome.lines.push_back(join(scanner.column_names(), "|"));
    } else if (token.type == tds::TokenType::Info) {
        outcome.messages.push_back(token.notice().text);
    } else if (token.type == tds::TokenType::Error) {
        outcome.errors.push_back(token.notice().text);
    }
}

void cancel_when_due(const std::stop_token& is_over, const std::stop_source& cancel) {
    const auto deadline = std::chrono::steady_clock::now() + longest_batch;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    while (!is_over.stop_requested()) {
        if (interrupted || std::chrono::steady_clock::now() > deadline) {
            cancel.request_stop();
        }
        pause.wait_for(lock, is_over, std::chrono::milliseconds(100), [] { return false; });
    }
}

}  // namespace

void catch_interruptions() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(signal, note_interruption);
    }
}

bool is_interrupted() { return interrupted; }

Client::Client(const service::Settings& settings, const session::DirectLogin& login)
    : direct_(std::make_unique<session::DirectSession>(settings, login)),
      backend_(direct_->backend()),
      caller_(backend_, direct_->collation(), longest_batch) {}

Client::Client(std::unique_ptr<router::Backend> embedded)
    : embedded_(std::move(embedded)), backend_(*embedded_), caller_(backend_, tds::latin1_collation, longest_batch) {}

Outcome Client::play(std::string_view batch) {
    Outcome outcome;
    const std::stop_source cancel;
    if (!interrupted) {
        const std::jthread watchdog(cancel_when_due, cancel);
        caller_.run(
            batch, [&](const tds::Token& token, const tds::TokenScanner& scanner) { record(token, scanner, outcome); },
            cancel);
    }
    if (interrupted) {
        fail("Interrupted.");
    }
    if (cancel.stop_requested()) {
        fail("Cancelled after {}:\n{}", counted(longest_batch.count(), "minute"), trim(batch));
    }
    return outcome;
}

void Client::require(std::string_view batch) {
    if (const Outcome outcome = play(batch); !outcome.errors.empty()) {
        fail("{}", join(outcome.errors, " "));
    }
}

}  // namespace scd::doctor
