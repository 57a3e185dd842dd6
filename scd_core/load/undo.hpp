#pragma once

#include "scd_core/load/images.hpp"

namespace scd {

// Takes one log entry's changes back. It must be the latest that changed anything.
class Undo {
public:
    // Refuses an undo that would lose an edit made by hand, or orphan known facts.
    // If it is `confirmed`, that is not asked of the columns outside the definition.
    Undo(Session& session, const Dimension& dimension, const LogEntry& entry, bool confirmed);

    [[nodiscard]] int64_t rows_removed() const { return inserted_; }
    [[nodiscard]] int64_t rows_restored() const { return updated_; }

    void write();

private:
    void count_images();
    void refuse_changed_rows();
    void refuse_changed_outside_columns();
    void refuse_referenced_rows();
    void restore_versions();
    void expect(int64_t expected, int64_t touched) const;
    [[nodiscard]] std::string was_open() const;

    Session& session_;
    const Dimension& dimension_;
    const LogEntry& entry_;
    bool confirmed_;
    Images images_;
    int64_t inserted_ = 0;
    int64_t updated_ = 0;
};

// Throws if the query finds keys. `what` is the rows or the column that an undo of the entry would change.
void refuse_lost_edits(Session& session, const Dimension& dimension, const LogEntry& entry, const std::string& keys_sql,
                       const std::string& from, const std::string& what, bool can_be_confirmed);

}  // namespace scd
