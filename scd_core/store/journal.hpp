#pragma once

#include "scd_core/store/log.hpp"

namespace scd {

// What a row of the journal shows. These numbers are stored.
enum class Image {
    Before = 1,
    After = 2,
    BeforeClosing = 3,  // only its business key, end and flag count. scd_end is the end that it got
    // Rows of the current table.
    MirrorDeleted = 4,
    MirrorBefore = 5,
    MirrorAfter = 6,
    MirrorInserted = 7,
    Inserted = 8,  // where the keys are numbered it is stored as After, and the log's range of keys tells
};

// A log entry lists what its images hold besides the defined columns, so that an undo knows what it can trust.
std::vector<std::string> journal_extras(const Binding& binding, const std::vector<OutsideField>& outside);
std::string journal_extra(const Binding& binding, const OutsideField& field);
std::string mirror_extra(const Binding& binding, const TableColumn& column);

// Writes one log entry's images.
struct Journal {
    Session& session;
    const Binding& binding;
    int64_t load_id;

    // Of the versions, aliased t, that the joins and conditions in `selection` pick.
    // Unless the keys are numbered, an image's scd_start is the id that its row has after the run.
    void copy_versions(Image image, const Sql& selection, const std::vector<OutsideField>& outside = {}) const;
    // A close writes only the end and the flag, so only those and the business key are kept.
    // What follows FROM has the plan's row, aliased p.
    void copy_closes(const std::function<Sql(const Field&)>& held, const Sql& from) const;
    // Of the current table's rows, aliased c, in what follows FROM.
    void copy_mirror_rows(Image image, const Sql& from) const;
    // Forgets the images of all but the latest `kept` entries that have any.
    void trim(const Log& log, int64_t kept) const;
};

}  // namespace scd
