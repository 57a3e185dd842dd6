#include "tds_gateway/program/script_runner.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

#include "scd_core/values/text.hpp"
#include "tds_gateway/program/embedded_backend.hpp"
#include "tds_gateway/router/local_caller.hpp"
#include "tds_gateway/service/shared_state.hpp"
#include "tds_gateway/session/direct_session.hpp"

namespace scd::program {
namespace {

std::string read_script(const Invocation& invocation) {
    if (!invocation.query.empty()) {
        return invocation.query;
    }
    std::ostringstream read;
    read << (invocation.script_file.empty() ? std::cin.rdbuf() : std::ifstream(invocation.script_file).rdbuf());
    const std::string text = read.str();
    if (text.contains('\0')) {
        fail("The script is not UTF-8. Save it in that encoding.");
    }
    return text.substr(text.starts_with("\uFEFF") ? 3 : 0);
}

// Prints a reply: result sets as aligned columns, and errors on standard error.
class Printer {
public:
    void print(const tds::Token& token, const tds::TokenScanner& scanner) {
        constexpr size_t rows_aligned_together = 1000;
        if (token.is_row()) {
            std::ranges::transform(scanner.decode(token), std::back_inserter(lines_.emplace_back()), to_text);
        }
        if ((!token.is_row() && token.type != tds::TokenType::Order) || lines_.size() > rows_aligned_together) {
            print_lines();
        }
        // A script that a procedure prints has no heading, so that it can be saved and run.
        if (token.type == tds::TokenType::Columns && scanner.column_names() != std::vector<std::string>{"line"}) {
            lines_.push_back(scanner.column_names());
        } else if (token.type == tds::TokenType::Info) {
            std::cout << token.notice().text << '\n';
        } else if (token.type == tds::TokenType::Error) {
            std::cerr << fmt::format("Error {}: {}\n", token.notice().number, token.notice().text);
            has_failed = true;
        }
        std::cout.flush();
    }

    bool has_failed = false;

private:
    void print_lines() {
        std::vector<size_t> widths(lines_.empty() ? 0 : lines_[0].size());
        for (const std::vector<std::string>& line : lines_) {
            for (size_t at = 0; at + 1 < line.size(); ++at) {
                widths[at] = std::max(widths[at], tds::to_utf16(line[at]).size() / 2);
            }
        }
        for (const std::vector<std::string>& line : std::exchange(lines_, {})) {
            size_t at = 0;
            std::cout << join(line, "  ", [&](const std::string& cell) {
                return fmt::format("{:{}}", cell, widths[at++]);
            }) << '\n';
        }
    }

    std::vector<std::vector<std::string>> lines_;
};

bool run_on(router::Backend& backend, const tds::Collation& collation, const Invocation& invocation,
            std::string_view script) {
    router::LocalCaller caller(backend, collation, service::from_seconds(invocation.settings.progress_seconds));
    Printer printer;
    for (const std::string_view batch : router::batches_of(script)) {
        caller.run(batch,
                   [&](const tds::Token& token, const tds::TokenScanner& scanner) { printer.print(token, scanner); });
        if (printer.has_failed) {
            return false;
        }
    }
    if (router::evaluate(backend, "@@TRANCOUNT") != Value("0")) {
        fail("The script left a transaction open, so that is rolled back. End it with COMMIT.");
    }
    return true;
}

}  // namespace

bool run_script(const Invocation& invocation) {
    const std::string script = read_script(invocation);
    const doctor::Login& login = invocation.login;
    if (const std::string& file = invocation.settings.embedded; !file.empty()) {
        EmbeddedBackend backend(open_embedded(file, {login.user.empty() ? "scd" : login.user}));
        return run_on(backend, tds::latin1_collation, invocation, script);
    }
    session::DirectSession direct(invocation.settings, login);
    return run_on(direct.backend(), direct.collation(), invocation, script);
}

}  // namespace scd::program
