#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "scd_core/embedded/embedded_warehouse.hpp"
#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd::test {

// An embedded warehouse in a folder of its own, which is removed afterwards.
class Scratch {
public:
    Scratch() {
        folder_ = std::filesystem::temp_directory_path() / "scd-test-XXXXXX";
        if (mkdtemp(folder_.data()) == nullptr) {
            fail("Cannot make {}.", folder_);
        }
    }
    ~Scratch() { std::filesystem::remove_all(folder_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] std::string path() const { return folder_ + "/dw.db"; }
    [[nodiscard]] std::unique_ptr<EmbeddedWarehouse> open(int16_t session = 51) const {
        return open_embedded(path(), {"tester", session});
    }

private:
    std::string folder_;
};

// Runs a batch. Gives its rows as a|b, its messages and its transaction changes, with a space between them.
inline std::string run(EmbeddedWarehouse& warehouse, std::string_view sql) {
    struct Transcript : BatchListener {
        void columns(const std::vector<Column>& /*columns*/) override {}
        void row(const Row& row) override { lines.push_back(join(row, "|", to_text)); }
        void message(std::string_view text) override { lines.emplace_back(text); }
        void transaction(TransactionChange change) override {
            lines.emplace_back(change == TransactionChange::Began       ? "(began)"
                               : change == TransactionChange::Committed ? "(committed)"
                                                                        : "(rolled back)");
        }
        void done(StatementKind /*kind*/, std::optional<int64_t> /*rows*/) override {}
        std::vector<std::string> lines;
    } transcript;
    try {
        warehouse.run_batch(sql, {}, transcript);
    } catch (const Error& error) {
        transcript.lines.emplace_back(error.what());
    }
    return join(transcript.lines, " ");
}

}  // namespace scd::test
