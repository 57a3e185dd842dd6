#include "scd_core/embedded/storage/database.hpp"

#include <sqlite3.h>

#include <thread>
#include <utility>

#include "scd_core/embedded/storage/extensions.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

// Before 3.42 SQLite's Bloom filters hash a text's length, and so lose matches that a collation would find.
constexpr unsigned bloom_filter_optimization = 0x00080000;

int authorize(void* /*unused*/, int action, const char* /*unused*/, const char* /*unused*/, const char* /*unused*/,
              const char* /*unused*/) {
    return action == SQLITE_ATTACH || action == SQLITE_CREATE_VTABLE ? SQLITE_DENY : SQLITE_OK;
}

}  // namespace

std::string quoted(std::string_view name) { return '"' + replace_all(name, "\"", "\"\"") + '"'; }

Database::Database(const std::string& path) : handle_(nullptr, sqlite3_close_v2) {
    sqlite3* db = nullptr;
    // SQLite would read a name such as file:dw#1.db as a URI, and :memory: as no file at all.
    const std::string file = path.starts_with('/') ? path : "./" + path;
    const int status =
        sqlite3_open_v2(file.c_str(), &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    handle_.reset(db);
    if (status != SQLITE_OK) {
        fail("Cannot open the embedded warehouse {}: {}.", path, sqlite3_errstr(status));
    }
    sqlite3_set_authorizer(db, authorize, nullptr);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DDL, 0, nullptr);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_FKEY, 1, nullptr);
    sqlite3_test_control(SQLITE_TESTCTRL_OPTIMIZATIONS, db, bloom_filter_optimization);
    sqlite3_busy_handler(
        db, [](void* self, int attempts) { return static_cast<Database*>(self)->keep_waiting(attempts) ? 1 : 0; },
        this);
    sqlite3_progress_handler(
        db, 10'000, [](void* self) { return static_cast<Database*>(self)->stop.stop_requested() ? 1 : 0; }, this);
    install_collations(db);
    install_functions(db);
    install_sequence(db, "next_identity", identity);
    install_sequence(db, "next_rowversion", rowversion);
}

bool Database::keep_waiting(int attempts) {
    const auto now = std::chrono::steady_clock::now();
    waiting_since_ = attempts == 0 ? now : waiting_since_;
    if (stop.stop_requested() || std::chrono::floor<std::chrono::milliseconds>(now - waiting_since_) >= patience) {
        return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(std::min(attempts + 1, 10)));
    return true;
}

int64_t Database::run(std::string_view sql, const Row& parameters) {
    rows(sql, parameters);
    return sqlite3_changes64(handle_.get());
}

std::vector<Row> Database::rows(std::string_view sql, const Row& parameters) {
    Statement statement(*this, sql);
    statement.bind(parameters);
    std::vector<Row> rows;
    while (statement.step()) {
        statement.read(rows.emplace_back());
    }
    return rows;
}

void Database::insist(const std::string& sql) noexcept {
    const std::stop_token watched = std::exchange(stop, {});
    sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr);
    stop = watched;
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle_.get()) == 0; }

void Database::check_stop() const {
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

void Database::throw_last_error() const {
    rethrow_function_error();
    check_stop();
    const std::string_view message = sqlite3_errmsg(handle_.get());
    const size_t colon = message.find(": ");
    const std::string_view subject = colon == std::string_view::npos ? "" : message.substr(colon + 2);
    const int status = sqlite3_extended_errcode(handle_.get());
    switch (status) {
        case SQLITE_CONSTRAINT_NOTNULL:
            reject(515, "Cannot insert the value NULL into column {}; the column does not allow nulls.", subject);
        case SQLITE_CONSTRAINT_PRIMARYKEY:
        case SQLITE_CONSTRAINT_UNIQUE:
            reject(2627, "Cannot insert a duplicate key: violation of the unique key on {}.", subject);
        case SQLITE_CONSTRAINT_CHECK:
            reject(547, "The statement conflicted with the CHECK constraint \"{}\".", subject);
        case SQLITE_CONSTRAINT_FOREIGNKEY:
            reject(547, "The statement conflicted with a FOREIGN KEY constraint.");
        default:
            if ((status & 0xFF) == SQLITE_BUSY) {
                reject(lock_timeout, "Lock request time out period exceeded.");
            }
            reject(50000, "The embedded warehouse failed: {}.", message);
    }
}

Statement::Statement(Database& database, std::string_view sql)
    : database_(database), handle_(nullptr, sqlite3_finalize) {
    database.check_stop();
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(database.handle_.get(), sql.data(), static_cast<int>(sql.size()), &prepared, nullptr) !=
        SQLITE_OK) {
        database.throw_last_error();
    }
    handle_.reset(prepared);
}

void Statement::bind(const Row& parameters) {
    sqlite3_reset(handle_.get());
    int position = 0;
    for (const Value& value : parameters) {
        ++position;
        if (const auto* number = std::get_if<int64_t>(&value)) {
            sqlite3_bind_int64(handle_.get(), position, *number);
        } else if (const auto* real = std::get_if<double>(&value)) {
            sqlite3_bind_double(handle_.get(), position, *real);
        } else if (const auto* bytes = std::get_if<Bytes>(&value)) {
            // A null pointer would bind NULL.
            sqlite3_bind_blob64(handle_.get(), position, bytes->empty() ? static_cast<const void*>("") : bytes->data(),
                                bytes->size(), SQLITE_TRANSIENT);
        } else if (is_null(value)) {
            sqlite3_bind_null(handle_.get(), position);
        } else {
            const std::string text = to_text(value);
            sqlite3_bind_text64(handle_.get(), position, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
        }
    }
}

bool Statement::step() {
    const int status = sqlite3_step(handle_.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) {
        database_.throw_last_error();
    }
    return status == SQLITE_ROW;
}

void Statement::read(Row& row) const {
    row.resize(static_cast<size_t>(sqlite3_column_count(handle_.get())));
    for (size_t column = 0; column < row.size(); ++column) {
        row[column] = stored_value(sqlite3_column_value(handle_.get(), static_cast<int>(column)));
    }
}

}  // namespace scd::embedded
