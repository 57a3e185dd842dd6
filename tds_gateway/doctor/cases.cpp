#include "tds_gateway/doctor/cases.hpp"

#include <algorithm>
#include <fstream>
#include <regex>
#include <sstream>

#include "scd_core/values/text.hpp"

namespace scd::doctor {
namespace {

using Lines = std::vector<std::string>;

Lines parts_of(std::string_view text, char separator) {
    Lines parts;
    std::istringstream stream(std::string(text) + separator);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

// The rest of each line that starts so.
Lines directives(std::string_view text, std::string_view start) {
    Lines found;
    for (const std::string& line : parts_of(text, '\n')) {
        if (line.starts_with(start)) {
            found.push_back(line.substr(start.size()));
        }
    }
    return found;
}

std::string read_case(const std::filesystem::path& file) {
    std::ostringstream text;
    if (!(text << std::ifstream(file).rdbuf())) {
        fail("Cannot read {}.", file.filename().string());
    }
    return replace_all(text.str(), "\r\n", "\n");
}

std::string with_includes(std::string script, const std::filesystem::path& root) {
    for (const std::string& path : directives(script, "--@ include ")) {
        script = replace_all(script, fmt::format("--@ include {}\n", path),
                             fmt::format("GO\n{}\nGO\n", read_case(root / path)));
    }
    return script;
}

bool is_line(const std::string& expected, const std::string& actual) {
    return std::ranges::equal(
        parts_of(expected, '|'), parts_of(actual, '|'),
        [](const std::string& wanted, const std::string& got) { return wanted == "*" || wanted == got; });
}

bool is_output(Lines expected, Lines actual) {
    if (expected.empty() || expected.back() == "...") {
        expected.resize(std::max<size_t>(expected.size(), 1) - 1);
        actual.resize(std::min(actual.size(), expected.size()));
    }
    return expected == Lines{"(none)"} ? actual.empty() : std::ranges::equal(expected, actual, is_line);
}

bool matches(const std::string& error, const std::string& pattern) {
    try {
        return std::regex_search(error, std::regex(pattern, std::regex::icase));
    } catch (const std::regex_error&) {
        fail("{} is not a regular expression.", pattern);
    }
}

// Empty if the outcome is the one that the batch expects.
std::string mismatch(std::string_view batch, const Outcome& outcome) {
    const Lines patterns = directives(batch, "--! ");
    if (const std::string error = join(outcome.errors, " "); !outcome.errors.empty()) {
        const bool is_expected = !patterns.empty() && std::ranges::all_of(patterns, [&](const std::string& each) {
            return matches(error, each);
        });
        return is_expected ? "" : "failed: " + error;
    }
    if (!patterns.empty()) {
        return "succeeded";
    }
    for (const std::string& message : directives(batch, "--: ")) {
        if (!std::ranges::contains(outcome.messages, message)) {
            return "printed\n" + join(outcome.messages, "\n");
        }
    }
    return is_output(directives(batch, "--> "), outcome.lines) ? "" : "gave\n" + join(outcome.lines, "\n");
}

Outcome play_batch(std::string_view batch, Scratch& scratch) {
    Scratch::Seat seat = Scratch::First;
    for (const std::string& directive : directives(batch, "--@ ")) {
        if (directive == "second session") {
            seat = Scratch::Second;
        } else if (directive == "allow rowversion") {
            if (Client& client = scratch.client(seat); client.dialect().babelfish.has_rowversion_switched_off) {
                client.require("EXEC sp_babelfish_configure 'escape_hatch_rowversion', 'ignore'");
            }
        } else if (!directive.starts_with("needs ") && !directive.starts_with("or lacks ")) {
            fail("doctor does not know the line --@ {}", directive);
        }
    }
    return scratch.client(seat).play(batch);
}

Findings play_batches(const std::string& script, const std::string& name, Scratch& scratch) {
    bool has_checked = false;
    for (const std::string_view batch : router::batches_of(script)) {
        const Outcome outcome = play_batch(batch, scratch);
        const Lines lacked = directives(batch, "--@ or lacks ");
        // There, a pattern tells the lack from a fault.
        const bool has_pattern = !directives(batch, "--! ").empty();
        if (!lacked.empty() && has_pattern && outcome.errors.empty()) {
            continue;
        }
        if (!lacked.empty() && !outcome.errors.empty() && (!has_pattern || mismatch(batch, outcome).empty())) {
            Findings findings(has_checked ? 1 : 0, {Verdict::Ok, name + ", up to what the next line names"});
            findings.push_back(
                {Verdict::Lacks, fmt::format("{}: {} ({})", name, lacked[0], shortened(outcome.errors[0]))});
            return findings;
        }
        if (const std::string found = mismatch(batch, outcome); !found.empty()) {
            fail("This batch\n{}\n{}", trim(batch), found);
        }
        has_checked = has_checked || !directives(batch, "--> ").empty() || has_pattern;
    }
    return {{Verdict::Ok, name}};
}

}  // namespace

Findings play_case(const std::filesystem::path& file, const std::filesystem::path& root, Scratch& scratch) {
    const std::string name = file.stem();
    const std::string script = read_case(file);
    if (contains_name(directives(script, "--@ needs "), scratch.is_embedded() ? "t-sql" : "embedded")) {
        return {};
    }
    Findings findings;
    try {
        scratch.create();
        findings = play_batches(with_includes(script, root), name, scratch);
    } catch (const std::exception& error) {
        findings = {{Verdict::Failure, fmt::format("{}: {}", name, error.what())}};
    }
    try {
        // What a server lacks is found before a case changes its session.
        scratch.remove(findings.back().verdict != Verdict::Failure);
    } catch (const Error& error) {
        findings.push_back({Verdict::Failure, error.what()});
    }
    return findings;
}

}  // namespace scd::doctor
