#pragma once

#include "scd_core/store/journal.hpp"

namespace scd {

// What must change in the current table, whose rows are aliased c, as the dimension now is.
class MirrorEdits {
public:
    // For the members whose keys are in the table `members`, or for all when that is empty.
    MirrorEdits(Session& session, const Binding& binding, const Sql& members);

    [[nodiscard]] bool is_empty() const { return deletes_ + updates_ + inserts_ == 0; }
    // What follows FROM, for the rows that will be deleted.
    [[nodiscard]] Sql deleted_rows() const { return rows_where(Image::MirrorDeleted); }
    // Adds them to a preview's list of edits, until that has `limit`.
    void list(std::vector<Row>& edits, int64_t limit) const;

    void journal_before(const Journal& journal) const;
    void write() const;
    void journal_after(const Journal& journal) const;

private:
    [[nodiscard]] Sql rows_where(Image action) const;
    [[nodiscard]] Sql live_versions() const;

    Session& session_;
    const Binding& binding_;
    TableName table_;
    int64_t deletes_ = 0;
    int64_t updates_ = 0;
    int64_t inserts_ = 0;
};

}  // namespace scd
