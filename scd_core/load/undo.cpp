#include "scd_core/load/undo.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/load/facts.hpp"
#include "scd_core/load/mirror_undo.hpp"
#include "scd_core/load/statements.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

std::string before_images() { return Images::of({Image::Before, Image::BeforeClosing}); }

}  // namespace

void refuse_lost_edits(Session& session, const Dimension& dimension, const LogEntry& entry, const std::string& keys_sql,
                       const std::string& from, const std::string& what, bool can_be_confirmed) {
    const std::vector<Row> keys =
        session.rows(fmt::format("SELECT TOP ({}) {} FROM {}", keys_shown + 1, keys_sql, from));
    if (!keys.empty()) {
        fail("{} that load {} wrote have changed since, and undoing it would lose that: {}.{}", what, entry.id,
             dimension.show_keys(keys), can_be_confirmed ? " To undo it all the same, pass @Confirm = 'Y'." : "");
    }
}

Undo::Undo(Session& session, const Dimension& dimension, const LogEntry& entry, bool confirmed)
    : session_(session),
      dimension_(dimension),
      entry_(entry),
      confirmed_(confirmed),
      images_(session, dimension, entry) {
    refuse_changed_rows();
    if (entry.inserted.last) {
        refuse_changed_outside_columns();
        refuse_referenced_rows();
    }
    count_images();
    if (!images_.mirror_columns().empty()) {
        refuse_changed_mirror(session, dimension, entry, images_, confirmed);
    }
}

void Undo::count_images() {
    const Row counts =
        session_
            .rows(fmt::format("SELECT (SELECT COUNT_BIG(*) FROM {} WHERE {}), (SELECT COUNT_BIG(*) FROM {})",
                              Images::of({Image::After}), entry_.inserted.holds(dimension_, "j.scd_key"),
                              before_images()))
            .at(0);
    inserted_ = to_integer(counts[0]).value();
    updated_ = to_integer(counts[1]).value();
    // The guard view shows nothing to a login without rights on the target.
    const Counts& logged = entry_.counts;
    if (inserted_ != logged.new_members + logged.new_versions ||
        updated_ < std::max(logged.expired, logged.overwritten)) {
        fail("The journal of load {} is incomplete, or this login may not both read and update {}.", entry_.id,
             dimension_.target.name.shown());
    }
}

std::string Undo::was_open() const {
    return fmt::format(
        "({0} IS NULL OR {0} >= {1})", images_.kept(dimension_.valid_to.value()).sql,
        dimension_.open_end ? dimension_.open_end_sql() : sql::literal(Timestamp{midnight(9999, 12, 31)}));
}

void Undo::refuse_changed_rows() {
    const std::string key = dimension_.surrogate.in("t");
    const std::string was_closed = fmt::format("j.scd_image = {}", static_cast<int>(Image::BeforeClosing));
    std::vector<std::string> unchanged{key + " IS NOT NULL"};
    for (const Field* field : dimension_.fields()) {
        sql::Operand left = images_.kept(*field);
        if (dimension_.valid_to && field == &*dimension_.valid_to) {
            left.sql = fmt::format("CASE WHEN {} THEN CAST(j.scd_end AS {}) ELSE {} END", was_closed,
                                   type_name(field->type), left.sql);
        } else if (dimension_.current_flag && field == &*dimension_.current_flag) {
            left.sql = fmt::format("CASE WHEN {} THEN CAST({} AS {}) ELSE {} END", was_closed, dimension_.flag_off,
                                   type_name(left.type), left.sql);
        }
        unchanged.push_back(sql::same(field->operand("t"), left));
    }
    refuse_lost_edits(
        session_, dimension_, entry_,
        join(dimension_.keys, ", ", [&](const Input& each) { return images_.kept(each).sql; }),
        fmt::format("{} LEFT JOIN {} AS t ON {} = j.scd_key WHERE {}", Images::of({Image::After, Image::BeforeClosing}),
                    dimension_.versions(), key, sql::is_not(sql::all_of(unchanged))),
        "Rows", false);
    if (dimension_.valid_to && entry_.kind != "repair") {
        // A version that was added by hand would be left overlapping one that reopens. Before a repair, some did.
        const std::string open_beside_reopening = fmt::format(
            "SELECT {0} FROM {1} JOIN {2} AS o ON {3} = j.scd_key JOIN {2} AS t ON {4} WHERE {5}", key, before_images(),
            dimension_.versions(), dimension_.surrogate.in("o"), dimension_.keys_match("o", "t"),
            sql::all_of({was_open(), sql::is_not(dimension_.is_open("o")), dimension_.is_open("t")}));
        refuse_lost_edits(session_, dimension_, entry_, dimension_.key_list("t"),
                          fmt::format("{} AS t WHERE {} IN ({} EXCEPT SELECT scd_key FROM #scd_images)",
                                      dimension_.versions(), key, open_beside_reopening),
                          "Rows", false);
    }
}

// Only the rows that are removed lose these values.
void Undo::refuse_changed_outside_columns() {
    const std::string key = dimension_.surrogate.in("t");
    const std::string removed = fmt::format("{} JOIN {} AS t ON {} = j.scd_key WHERE {}", Images::of({Image::After}),
                                            dimension_.versions(), key, entry_.inserted.holds(dimension_, key));
    for (const OutsideField& field : confirmed_ ? std::vector<OutsideField>() : dimension_.outside_fields()) {
        const auto value_in = [&](std::string_view alias) {
            return sql::operand(fmt::format("{}.{}", alias, sql::quote_name(field.exposed)), field);
        };
        std::string is_edited;
        if (images_.holds(field)) {
            is_edited = sql::differs(value_in("t"), images_.kept(field));
        } else if (field.is_carried() && field.type.kind != TypeKind::Unknown) {
            // With no image to go by, a value is lost if none of the member's other versions has it.
            is_edited =
                fmt::format("{} IS NOT NULL AND NOT EXISTS (SELECT 1 FROM {} AS o WHERE {} AND NOT ({}) AND {})",
                            value_in("t").sql, dimension_.versions(), dimension_.keys_match("o", "t"),
                            entry_.inserted.holds(dimension_, dimension_.surrogate.in("o")),
                            sql::same(value_in("o"), value_in("t")));
        } else {
            continue;
        }
        refuse_lost_edits(session_, dimension_, entry_, dimension_.key_list("t"),
                          fmt::format("{} AND {}", removed, is_edited),
                          fmt::format("Values of {} in rows", field.shown), true);
    }
}

void Undo::refuse_referenced_rows() {
    for (const ColumnReference& fact : known_facts(session_, dimension_)) {
        const int64_t rows =
            session_.count(fmt::format("SELECT COUNT_BIG(*) FROM {} AS f WHERE {}", fact.table.quoted(),
                                       entry_.inserted.holds(dimension_, "f." + sql::quote_name(fact.column))));
        if (rows > 0) {
            fail(
                "{} rows of {}.{} point at versions that load {} added. Delete those facts, or set their keys to NULL "
                "or {}, first.",
                rows, fact.table.shown(), fact.column, entry_.id, dimension_.special_keys[0]);
        }
    }
}

void Undo::write() {
    const bool has_mirror_images = !images_.mirror_columns().empty();
    // A foreign key may tie the current table to the rows that are removed.
    if (has_mirror_images) {
        restore_mirror(session_, dimension_, images_);
    }
    // New rows go first, so that a unique index on current rows is never violated on the way.
    for (const Table* table : {dimension_.control ? &*dimension_.control : nullptr, &dimension_.target}) {
        if (table != nullptr && inserted_ > 0) {
            expect(inserted_,
                   session_.execute(fmt::format("DELETE FROM {} WHERE {}", table->name.quoted(),
                                                entry_.inserted.holds(dimension_, dimension_.surrogate.quoted()))));
        }
    }
    if (updated_ > 0) {
        restore_versions();
    }
    if (dimension_.current_table && !has_mirror_images) {
        mirror_anew(session_, dimension_, entry_, images_, confirmed_);
    }
    for (const std::string& table :
         {journal_of(dimension_.stored, dimension_.engine), memory_of(dimension_.stored, dimension_.engine)}) {
        session_.execute(fmt::format("DELETE FROM {} WHERE scd_load >= {}", table, entry_.id));
    }
}

void Undo::restore_versions() {
    std::vector<FieldValue> values;
    for (const Field* field : dimension_.fields()) {
        if (std::ranges::none_of(dimension_.keys, [&](const Input& key) { return &key == field; })) {
            values.push_back({field, images_.kept(*field).sql});
        }
    }
    const auto restore = [&](const std::string& filter) {
        return update_fields(session_, dimension_, values, before_images(), "j.scd_key", filter, updated_);
    };
    // Likewise, a version reopens only once the others have ended.
    const int64_t closed = dimension_.valid_to ? restore(" WHERE NOT " + was_open()) : 0;
    expect(updated_, closed + restore(dimension_.valid_to ? " WHERE " + was_open() : ""));
}

void Undo::expect(int64_t expected, int64_t touched) const {
    if (touched != expected) {
        fail("The rows of load {} have changed since: it wrote {} where there are now {}.", entry_.id, expected,
             touched);
    }
}

}  // namespace scd
