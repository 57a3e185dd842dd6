#pragma once

#include <map>
#include <string>
#include <vector>

#include "scd_core/embedded/embedded_warehouse.hpp"
#include "scd_core/embedded/storage/catalog.hpp"
#include "scd_core/embedded/storage/transactions.hpp"

namespace scd::embedded {

// SET options by name, both in capitals. One that was never set is absent.
struct Options : std::map<std::string, std::string> {
    [[nodiscard]] std::string get(const std::string& name, const char* otherwise = "") const {
        return contains(name) ? at(name) : otherwise;
    }
};

// What lasts from one batch to the next.
struct Session {
    Session(const std::string& path, const EmbeddedSession& who)
        : login(who),
          database(path),
          catalog(database, path),
          transactions(database, path, "session " + std::to_string(who.id) + " (" + who.user + ")") {}

    EmbeddedSession login;
    Database database;
    Catalog catalog;
    Transactions transactions;
    int64_t row_count = 0;  // @@ROWCOUNT
    Value last_identity;
};

// What the statements of one batch share.
struct Batch {
    Session& session;
    Options& options;
    std::vector<Variable> variables;
    BatchListener& listener;

    // Throws if it was not declared.
    Variable& variable(std::string_view name);
    // Under SET FMTONLY ON a statement gives its columns and does nothing.
    [[nodiscard]] bool only_describes() const { return options.get("FMTONLY") == "ON"; }
};

}  // namespace scd::embedded
