#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "scd_core/sql/dialect.hpp"
#include "scd_core/sql/table.hpp"

namespace scd {

struct ColumnReference {
    TableName table;
    std::string column;
};

struct Index {
    std::vector<std::string> columns;  // of its key, in order; at least one
    bool is_unique = false;
};

// What the caller would not see of a table or a view.
struct HiddenData {
    std::vector<std::string> masked_columns;
    std::vector<std::string> masks_beneath;  // masked columns that a view reads, with their tables
    std::vector<std::string> row_filters;    // the names of their policies
};

using Variables = std::span<const Variable>;
using RowConsumer = std::function<void(const Row&)>;
// Fills the row and returns true, or returns false at the end.
using RowProducer = std::function<bool(Row&)>;

// One caller's session on a warehouse. It is used by one thread at a time, and every method blocks.
// SQL is T-SQL, and runs as if the caller had changed no SET option. A refused statement throws WarehouseError.
class Warehouse {
public:
    virtual ~Warehouse() = default;

    [[nodiscard]] virtual Dialect dialect() = 0;

    // Once `stop` is requested, the running and all later operations throw Cancelled, except rollback().
    virtual void watch(std::stop_token stop) = 0;

    // Begins a transaction, or sets a savepoint in the caller's. Calls do not nest.
    // Until it ends, waiting longer than `patience` for any lock throws.
    virtual void begin(std::chrono::milliseconds patience) = 0;
    virtual void commit() = 0;
    // Undoes all since begin(), temporary tables included. False if the caller's own transaction was lost as well.
    virtual bool rollback() = 0;
    // Excludes other holders of the name until the transaction ends.
    virtual void lock(std::string_view name) = 0;

    // The warehouse's local time, with its offset.
    virtual Timestamp clock() = 0;
    // The Windows name of its time zone. Empty if it does not tell.
    virtual std::string zone() = 0;
    // The caller's DATEFORMAT, such as dmy. Empty if that is the warehouse's own way with dates.
    virtual std::string callers_date_format() = 0;
    // SQL runs under this DATEFORMAT, or under the warehouse's own if it is empty, until the transaction ends.
    virtual void use_date_format(const std::string& format) = 0;
    // The lowest rowversion that an open transaction may yet commit in the database. NULL if it cannot tell.
    // This one is for a warehouse with one writer at a time.
    virtual Value oldest_open_rowversion(const std::string& /*database*/) { return Bytes(8, 0x7F); }
    virtual std::optional<Table> find_table(const TableName& name) = 0;
    // Cheaper than find_table on a server.
    virtual std::optional<int64_t> object_id(const TableName& name);
    // Empty for a table, and for a view whose text the caller cannot see.
    virtual std::string view_text(const Table& table) = 0;
    virtual HiddenData hidden_data(const Table& /*table*/) { return {}; }
    virtual std::vector<Index> indexes(const Table& table) = 0;
    // The columns that a foreign key ties to this one.
    virtual std::vector<ColumnReference> references_to(const Table& table, std::string_view column) = 0;

    // Runs statements and returns how many rows the last one touched. Result sets are dropped.
    // A temporary table made here may not outlive the call.
    virtual int64_t execute(std::string_view sql, Variables variables) = 0;
    // Streams the rows of one SELECT. `consume` must not use the warehouse.
    virtual void query(std::string_view sql, Variables variables, const RowConsumer& consume) = 0;
    // The columns of one SELECT, which is checked but not run.
    virtual std::vector<Column> describe(std::string_view sql, Variables variables) = 0;
    // Runs SQL in the session's own scope, so that a temporary table that it makes outlives the call.
    virtual void run_in_session(std::string_view sql) = 0;
    // Appends rows of integers, zoneless times and non-empty text to every column of a temporary table.
    virtual void bulk_insert(std::string_view table, std::span<const Column> columns, const RowProducer& produce) = 0;
};

// What bulk_insert does, as INSERT statements.
void insert_as_constants(Warehouse& warehouse, std::string_view table, std::span<const Column> columns,
                         const RowProducer& produce);

}  // namespace scd
