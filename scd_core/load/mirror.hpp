#pragma once

#include "scd_core/load/journal.hpp"

// The Type 4 current table mirrors each member's live version. Its rows are aliased c.
namespace scd {

// The columns that the current table shares with the dimension's rows.
std::vector<Field> mirrored_columns(const Dimension& dimension);

// True of a member's row, as against a special one or one without a key, which no load touches.
std::string is_mirror_of_member(const Dimension& dimension);
// True of such a row whose member has no live version.
std::string is_stray_mirror(const Dimension& dimension);

// What must change in the current table, as the dimension now is.
class MirrorChanges {
public:
    // For the members whose keys are in the table `members`, or for all when that is empty.
    MirrorChanges(Session& session, const Dimension& dimension, const std::string& members);

    [[nodiscard]] bool is_empty() const { return deletes_ + updates_ + inserts_ == 0; }
    // What follows FROM, for the rows that will be deleted.
    [[nodiscard]] std::string deleted_rows() const { return rows_where(Image::MirrorDeleted); }
    // Adds them to a preview's list of edits, until that has `limit`.
    void list(std::vector<Row>& edits, int64_t limit) const;

    void journal_before(int64_t load_id) const;
    void write() const;
    void journal_after(int64_t load_id) const;

private:
    [[nodiscard]] std::string rows_where(Image action) const;
    void copy_images(int64_t load_id, Image action, Image image) const;

    Session& session_;
    const Dimension& dimension_;
    int64_t deletes_ = 0;
    int64_t updates_ = 0;
    int64_t inserts_ = 0;
};

}  // namespace scd
