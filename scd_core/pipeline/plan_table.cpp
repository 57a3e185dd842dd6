#include "scd_core/pipeline/plan_table.hpp"

#include <cerrno>
#include <limits>
#include <system_error>

namespace scd {
namespace {

constexpr size_t words_in_memory = 500'000;
constexpr int64_t null_word = std::numeric_limits<int64_t>::min();

[[noreturn]] void fail_to_spool() {
    fail("The gateway cannot keep the plan in a temporary file: {}.", std::generic_category().message(errno));
}

}  // namespace

void PlanTable::add_column(std::string name, bool is_time) {
    columns_.push_back({std::move(name), is_time ? datetime2_type : bigint_type});
}

void PlanTable::append(Cell cell) {
    if (column_ == 0) {
        if (words_.size() >= words_in_memory) {
            spill();
        }
        ++rows_;
    }
    words_.push_back(cell.value_or(null_word));
    column_ = (column_ + 1) % columns_.size();
}

void PlanTable::spill() {
    if (!file_) {
        file_.reset(std::tmpfile());
    }
    if (!file_ || std::fwrite(words_.data(), sizeof(int64_t), words_.size(), file_.get()) != words_.size()) {
        fail_to_spool();
    }
    words_.clear();
}

void PlanTable::upload(Session& session) {
    if (rows_ == 0) {
        return;
    }
    session.create_temporary(name_, sql::list(columns_, [&](const Column& column) {
                                 const SqlType type =
                                     column.type.is_temporal() ? session.dialect().finest_time() : bigint_type;
                                 return Sql::trusted(column.name) + " " + type + " NULL";
                             }));
    const size_t width = columns_.size();
    if (file_) {
        spill();
        if (std::fseek(file_.get(), 0, SEEK_SET) != 0) {
            fail_to_spool();
        }
        words_.resize(width);
    }
    int64_t sent = 0;
    session.bulk_insert(name_, columns_, [&](Row& row) {
        if (sent == rows_) {
            return false;
        }
        if (file_ && std::fread(words_.data(), sizeof(int64_t), width, file_.get()) != width) {
            fail_to_spool();
        }
        const int64_t* words = words_.data() + (file_ ? 0 : static_cast<size_t>(sent) * width);
        row.resize(columns_.size());
        for (size_t i = 0; i < columns_.size(); ++i) {
            if (words[i] == null_word) {
                row[i] = Null();
            } else if (columns_[i].type.is_temporal()) {
                row[i] = Timestamp{Instant(Ticks(words[i]))};
            } else {
                row[i] = words[i];
            }
        }
        ++sent;
        return true;
    });
}

}  // namespace scd
