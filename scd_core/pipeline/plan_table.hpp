#pragma once

#include <cstdio>
#include <memory>

#include "scd_core/session/session.hpp"

namespace scd {

// Rows of numbers and times on their way to a temporary table. The connection is busy reading while they are made,
// so they wait in memory and, past a few megabytes, in an unnamed file.
class PlanTable {
public:
    using Cell = std::optional<int64_t>;  // a time is its count of ticks

    explicit PlanTable(Sql name) : name_(std::move(name)) {}

    void add_column(std::string name, bool is_time);
    // Appends the next cell. A row is as many cells as there are columns.
    void append(Cell cell);
    [[nodiscard]] int64_t rows() const { return rows_; }

    // Creates and fills the table, unless there are no rows.
    void upload(Session& session);

private:
    void spill();

    Sql name_;
    std::vector<Column> columns_;
    int64_t rows_ = 0;
    size_t column_ = 0;
    std::vector<int64_t> words_;
    std::unique_ptr<FILE, int (*)(FILE*)> file_{nullptr, std::fclose};
};

}  // namespace scd
