#pragma once

#include <cstdlib>
#include <filesystem>
#include <random>
#include <utility>

#include "scd_core/definition/syntax.hpp"
#include "scd_core/embedded/embedded_warehouse.hpp"
#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"
#include "tds_gateway/catalog/call.hpp"
#include "tds_gateway/session/direct_session.hpp"

namespace scd::test {

inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

inline bool has_server() { return !environment("SCD_TEST_WAREHOUSE").empty(); }

// An empty database. Each operation is first shown to `before`, which may change its SQL or throw.
class ObservedWarehouse final : public Warehouse {
public:
    explicit ObservedWarehouse(bool on_server) : name_(fmt::format("scd_test_{:x}", std::random_device()())) {
        if (!on_server) {
            std::filesystem::create_directory(folder());
            embedded_ = open_embedded(folder() / "warehouse.db", {"tester"});
            real_ = embedded_.get();
            return;
        }
        server_.emplace(
            service::Settings{.warehouse = environment("SCD_TEST_WAREHOUSE"), .warehouse_trust_certificate = true},
            session::DirectLogin{environment("SCD_TEST_USER"), environment("SCD_TEST_PASSWORD")});
        real_ = &server_->warehouse();
        real_->run_in_session("CREATE DATABASE " + name_);
        real_->run_in_session("USE " + name_);
    }

    ~ObservedWarehouse() override {
        if (server_) {
            real_->run_in_session("USE master");
            real_->run_in_session("DROP DATABASE " + name_);
        }
        std::filesystem::remove_all(folder());
    }

    // `arguments` as in a call, each value quoted.
    Report call(const std::string& procedure, const std::string& arguments) {
        catalog::Call call{.procedure = procedure};
        const Arguments given = read_arguments(arguments);
        for (const auto& [name, value] : given.all()) {
            call.arguments.push_back({"@" + name, value});
        }
        return catalog::run_call(call, {.warehouse = [&]() -> Warehouse& { return *this; }}).report;
    }

    std::string dump(const std::string& query) {
        std::vector<std::string> lines;
        real_->query(query, {}, [&](const Row& row) { lines.push_back(join(row, "|", to_text)); });
        std::sort(lines.begin(), lines.end());
        return join(lines, "\n");
    }

    // Runs `change` once, just before the next statement that starts with `moment`.
    void meddle(const std::string& moment, const std::string& change) {
        before = [=, is_done = false](std::string& sql) mutable {
            if (sql.starts_with(moment) && !std::exchange(is_done, true)) {
                sql = change + "; " + sql;
            }
        };
    }

    std::function<void(std::string& sql)> before = [](std::string& /*sql*/) {};
    // This one is shown only the operations that are SQL.
    std::function<void(std::string_view sql)> on_statement = [](std::string_view /*sql*/) {};
    std::function<void(Table& found)> on_table = [](Table& /*found*/) {};
    std::optional<Dialect> poses_as;

    Dialect dialect() override { return poses_as.value_or(real_->dialect()); }
    void watch(std::stop_token stop) override { real_->watch(stop); }
    void begin(std::chrono::milliseconds patience) override { seen("begin"), real_->begin(patience); }
    void commit() override { seen("commit"), real_->commit(); }
    bool rollback() override { return real_->rollback(); }
    void lock(std::string_view name) override { seen(name), real_->lock(name); }
    Timestamp clock() override { return seen("clock"), stopped_clock.value_or(real_->clock()); }
    std::string zone() override { return seen("zone"), hides_zone ? "" : real_->zone(); }
    std::string callers_date_format() override { return seen("date format"), real_->callers_date_format(); }
    void use_date_format(const std::string& format) override { real_->use_date_format(format); }
    std::optional<Table> find_table(const TableName& name) override {
        std::optional<Table> table = real_->find_table({name.database, name.schema, seen(name.name)});
        if (table) {
            on_table(*table);
        }
        return table;
    }
    std::optional<int64_t> object_id(const TableName& name) override { return seen(name.name), real_->object_id(name); }
    std::string view_text(const Table& table) override { return seen("view"), real_->view_text(table); }
    std::vector<Index> indexes(const Table& table) override { return seen("indexes"), real_->indexes(table); }
    std::vector<ColumnReference> references_to(const Table& table, std::string_view column) override {
        return seen("references"), real_->references_to(table, column);
    }
    int64_t execute(std::string_view sql, Variables variables) override {
        return real_->execute(statement(sql), variables);
    }
    void query(std::string_view sql, Variables variables, const RowConsumer& consume) override {
        real_->query(statement(sql), variables, consume);
    }
    std::vector<Column> describe(std::string_view sql, Variables variables) override {
        return real_->describe(statement(sql), variables);
    }
    void run_in_session(std::string_view sql) override { real_->run_in_session(statement(sql)); }
    void bulk_insert(std::string_view table, std::span<const Column> columns, const RowProducer& produce) override {
        // Each row is an operation, so that a copy can fail half way.
        real_->bulk_insert(table, columns, [&](Row& row) { return seen(table), produce(row); });
    }
    Value oldest_open_rowversion(const std::string& database) override {
        return real_->oldest_open_rowversion(database);
    }
    HiddenData hidden_data(const Table& table) override {
        return same_name(table.name.name, hides_in) ? hidden : HiddenData();
    }

    std::optional<Timestamp> stopped_clock;
    bool hides_zone = false;
    std::string hides_in;
    HiddenData hidden;

private:
    [[nodiscard]] std::filesystem::path folder() const { return std::filesystem::temp_directory_path() / name_; }

    std::string seen(std::string_view operation) const {
        std::string sql(operation);
        before(sql);
        return sql;
    }

    std::string statement(std::string_view text) const {
        on_statement(text);
        return seen(text);
    }

    std::string name_;
    std::unique_ptr<Warehouse> embedded_;
    std::optional<session::DirectSession> server_;
    Warehouse* real_ = nullptr;
};

}  // namespace scd::test
