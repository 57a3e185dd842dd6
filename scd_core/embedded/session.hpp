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

// What an INSERT BULK statement says of the rows that the client sends next.
struct BulkTarget {
    TableName table;
    std::vector<std::string> columns;
    bool keeps_nulls = false;  // if not, a NULL gives way to the column's default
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
    std::optional<BulkTarget> awaited_bulk;
};

// What the statements of one batch share.
struct Batch {
    Session& session;
    Options& options;
    std::vector<Variable> variables;
    BatchListener& listener;
    int nesting = 0;            // of sp_executesql
    bool is_in_callee = false;  // stays set after an error there, which the callee's own XACT_ABORT has dealt with

    // Throws if it was not declared.
    Variable& variable(std::string_view name);
    // Under SET FMTONLY ON a statement gives its columns and does nothing.
    [[nodiscard]] bool only_describes() const { return options.get("FMTONLY") == "ON"; }
};

}  // namespace scd::embedded
