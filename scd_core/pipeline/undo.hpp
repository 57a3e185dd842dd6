#pragma once

#include "scd_core/store/images.hpp"

namespace scd {

// What the steps of one undo share.
struct Undoing {
    Session& session;
    const Binding& binding;
    const LogEntry& entry;
    Images images;
    bool is_confirmed;  // the caller accepts the loss of values in columns outside the definition

    // Throws if there are such rows after FROM. `what` is the rows or the column that the undo would change.
    void refuse_lost_edits(const SqlList& key, const Sql& from, const std::string& what, bool can_be_confirmed) const;
};

// The binding under which the entry's images were written: the present one, or that of the definition of its day.
// Throws if the journal or the tables no longer allow an undo.
Binding binding_for_undo(Session& session, const Registration& registration, const Binding& present,
                         const LogEntry& entry);

// Takes one log entry's writes back. It must be the latest that changed anything.
class Undo {
public:
    // Refuses an undo that would lose an edit made by hand, or orphan known facts.
    Undo(Session& session, const Registration& registration, const Binding& binding, const LogEntry& entry,
         bool is_confirmed);

    [[nodiscard]] int64_t rows_removed() const { return inserted_; }
    [[nodiscard]] int64_t rows_restored() const { return rewritten_ + closed_; }

    void write();

private:
    void count_images();
    void refuse_changed_rows();
    void refuse_added_versions();
    void refuse_changed_outside_columns();
    void refuse_referenced_rows(int64_t dimension_id);
    void restore_versions();
    void reopen_closed_versions();
    void expect(int64_t expected, int64_t touched) const;
    [[nodiscard]] Sql was_open() const;
    [[nodiscard]] bool is_in_close_image(const Field& field) const;
    void restore_links();
    // Of a version, or a row of the control table.
    [[nodiscard]] Sql was_inserted(const Sql& alias) const;

    Session& session_;
    const Binding& binding_;
    Undoing undoing_;
    int64_t inserted_ = 0;
    int64_t rewritten_ = 0;
    int64_t closed_ = 0;
};

}  // namespace scd
