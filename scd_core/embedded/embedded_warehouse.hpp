#pragma once

#include <memory>
#include <optional>
#include <string>

#include "scd_core/warehouse/warehouse.hpp"

namespace scd {

enum class StatementKind { Select, Insert, Update, Delete, Other };
enum class TransactionChange { Began, Committed, RolledBack };

// Receives what a user's batch produces, in order.
class BatchListener {
public:
    virtual ~BatchListener() = default;
    virtual void columns(const std::vector<Column>& columns) = 0;
    virtual void row(const Row& row) = 0;
    virtual void message(std::string_view text) = 0;
    // The outermost transaction began or ended.
    virtual void transaction(TransactionChange change) = 0;
    // `rows` is empty when the statement counts none, or under SET NOCOUNT ON.
    virtual void done(StatementKind kind, std::optional<int64_t> rows) = 0;
};

// Gives a bulk load's columns to its first argument, once, and then each row to its second.
using BulkRows = std::function<void(const std::function<void(const std::vector<Column>&)>&, const RowConsumer&)>;

struct EmbeddedSession {
    std::string user;
    int16_t id = 0;  // @@SPID
};

// A SQLite file behind a thin T-SQL translation. Each caller opens its own.
class EmbeddedWarehouse : public Warehouse {
public:
    // Runs a user's batch under the session's own SET options, and stops at the first error, which it throws.
    // The batch may assign to `variables`.
    virtual void run_batch(std::string_view sql, std::span<Variable> variables, BatchListener& listener) = 0;
    // The same, as sp_executesql runs it: its SET options and temporary tables end with it.
    virtual void run_scoped_batch(std::string_view sql, std::span<Variable> variables, BatchListener& listener) = 0;
    // The columns of the batch's first result set, if it has one. Runs nothing.
    virtual std::vector<Column> describe_batch(std::string_view sql, Variables variables) = 0;
    // Inserts all of the rows or none, as the INSERT BULK that ended the previous batch asked.
    virtual void load_bulk(const BulkRows& rows, BatchListener& listener) = 0;
    [[nodiscard]] virtual std::string database_name() const = 0;
    [[nodiscard]] virtual bool in_transaction() const = 0;
    // As after a new login: no transaction, temporary table or SET option remains.
    virtual void reset() = 0;
};

// Creates the file if it is missing.
std::unique_ptr<EmbeddedWarehouse> open_embedded(const std::string& path, const EmbeddedSession& session);

}  // namespace scd
