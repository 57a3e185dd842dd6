#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "scd_core/embedded/value_rules.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace scd::embedded {

// A name as SQLite quotes it.
std::string quoted(std::string_view name);

// The values that a statement gives to an IDENTITY or rowversion column.
struct Sequence {
    int64_t next = 1;
    int64_t step = 1;
};

// One SQLite connection, with T-SQL's collations and functions. Its SQL is SQLite's.
class Database {
public:
    explicit Database(const std::string& path);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    // Runs one statement, and returns how many rows it changed.
    int64_t run(std::string_view sql, const Row& parameters = {});
    std::vector<Row> rows(std::string_view sql, const Row& parameters = {});
    // Runs transaction control that no cancellation may stop.
    void insist(const std::string& sql) noexcept;
    [[nodiscard]] bool in_transaction() const;
    void check_stop() const;

    std::stop_token stop;
    std::chrono::milliseconds patience = std::chrono::minutes(5);  // with a lock that another connection holds
    Sequence identity;                                             // behind the SQL function next_identity()
    Sequence rowversion;                                           // and next_rowversion()

private:
    friend class Statement;
    [[noreturn]] void throw_last_error() const;
    bool keep_waiting(int attempts);

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
    std::chrono::steady_clock::time_point waiting_since_;
};

class Statement {
public:
    Statement(Database& database, std::string_view sql);

    // Starts over with these parameters.
    void bind(const Row& parameters);
    // False after the last row.
    bool step();
    // The current row, as stored.
    void read(Row& row) const;

private:
    Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

// The message number of a lock that was not granted in time.
inline constexpr int lock_timeout = 1222;

}  // namespace scd::embedded
