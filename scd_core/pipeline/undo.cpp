#include "scd_core/pipeline/undo.hpp"

#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/mirror_undo.hpp"
#include "scd_core/pipeline/update.hpp"
#include "scd_core/store/facts.hpp"
#include "scd_core/values/text.hpp"

namespace scd {

Binding binding_for_undo(Session& session, const Registration& registration, const Binding& present,
                         const LogEntry& entry) {
    if (entry.journal_layout.empty()) {
        fail(
            "The journal does not reach back to {} {}. It keeps the latest @JournalLoads = {} changes, and no replaced "
            "keys.",
            entry.kind, entry.id, present.definition.journal_loads);
    }
    if (entry.journal_layout == journal_layout(present)) {
        return present;
    }
    if (std::optional<Definition> then = definition_at(session, registration, entry.revision)) {
        then->target = present.definition.target;
        then->current_table = present.definition.current_table;
        Problems problems;
        Binding binding = bind(session, *then, problems);
        if (problems.empty() && entry.journal_layout == journal_layout(binding)) {
            return binding;
        }
    }
    fail("Load {} ran with other columns or types than {} has now. Put those back first.", entry.id,
         present.target.name.shown());
}

void Undoing::refuse_lost_edits(const SqlList& key, const Sql& from, const std::string& what,
                                bool can_be_confirmed) const {
    if (const std::string members = name_members(session, binding.key, key, from); !members.empty()) {
        fail("{} that load {} wrote have changed since, and undoing it would lose that: {}.{}", what, entry.id, members,
             can_be_confirmed ? " To undo it all the same, pass @Confirm = 'Y'." : "");
    }
}

Undo::Undo(Session& session, const Registration& registration, const Binding& binding, const LogEntry& entry,
           bool is_confirmed)
    : session_(session),
      binding_(binding),
      undoing_{session, binding, entry, Images(session, binding, Log(session, registration), entry), is_confirmed} {
    refuse_changed_rows();
    // Before a repair, some versions did overlap.
    if (binding.keeps_history() && entry.kind != "repair") {
        refuse_added_versions();
    }
    if (entry.counts.new_members + entry.counts.new_versions > 0) {
        refuse_changed_outside_columns();
        refuse_referenced_rows(registration.id);
    }
    count_images();
    if (!undoing_.images.mirror_columns().empty()) {
        refuse_changed_mirror(undoing_);
    }
}

void Undo::count_images() {
    const auto count = [](Image image) { return sql::count_if("scd_image = " + Sql(image)); };
    session_.read({{count(Image::Inserted), &inserted_},
                   {count(Image::Before), &rewritten_},
                   {count(Image::BeforeClosing), &closed_}},
                  "#scd_images");
    // The guard view shows nothing to a login without rights on the target.
    const Counts& logged = undoing_.entry.counts;
    if (inserted_ != logged.new_members + logged.new_versions ||
        rows_restored() < std::max(logged.expired, logged.overwritten)) {
        fail("The journal of load {} is incomplete, or this login may not both read and update {}.", undoing_.entry.id,
             binding_.target.name.shown());
    }
}

Sql Undo::was_inserted(const Sql& alias) const {
    return binding_.identity.is_numbered
               ? undoing_.entry.inserted.holds(binding_.identity, binding_.identity.in(alias))
               : Sql("EXISTS (SELECT 1 FROM #scd_images AS i WHERE {points_at} AND i.scd_image = {inserted})",
                     {{"points_at", binding_.points_at("i", alias)}, {"inserted", Image::Inserted}});
}

Sql Undo::was_open() const {
    if (binding_.is_flag_only()) {
        return sql::choose(has_value(undoing_.images.kept(binding_[CurrentFlag].value()).sql, binding_.flag_on), 1, 0) +
               " = 1";
    }
    const RoleField role{ValidTo, spec_of(ValidTo), binding_[ValidTo].value()};
    const Sql end = undoing_.images.kept(role.field).sql;
    const Sql last_day = role.field.type.has_date() ? Sql(midnight(9999, 12, 31)) : role.stored(midnight(9999, 12, 31));
    return sql::any_of({end + " IS NULL", end + " >= " + (binding_.open_end ? binding_.stored_open_end() : last_day)});
}

bool Undo::is_in_close_image(const Field& field) const {
    const std::vector<const Field*> closing = binding_.closing_fields();
    return std::ranges::contains(closing, &field) ||
           std::ranges::any_of(binding_.key, [&](const Field& key) { return &key == &field; });
}

void Undo::refuse_changed_rows() {
    const Sql was_closed = "j.scd_image = " + Sql(Image::BeforeClosing);
    const auto plays = [&](const Field* field, Role role) { return binding_[role] && field == &*binding_[role]; };
    SqlList unchanged{binding_.key.in("t")[0] + " IS NOT NULL"};
    SqlList unless_closed;
    for (const Field* field : binding_.fields()) {
        sql::Operand left = undoing_.images.kept(*field);
        if (plays(field, ValidTo)) {
            left.sql =
                sql::choose(was_closed, RoleField{ValidTo, spec_of(ValidTo), *field}.stored("j.scd_end"), left.sql);
        } else if (plays(field, CurrentFlag)) {
            left.sql = sql::choose(was_closed, sql::cast(binding_.flag_off, left.type), left.sql);
        }
        (is_in_close_image(*field) ? unchanged : unless_closed).push_back(sql::same(field->operand("t"), left));
    }
    unchanged.push_back(sql::any_of({was_closed, sql::subquery(sql::all_of(unless_closed))}));
    const Sql changed(R"(
        {images}
        LEFT JOIN {versions} AS t ON {points_at}
        WHERE {has_changed})",
                      {{"images", Images::of({Image::After, Image::Inserted, Image::BeforeClosing})},
                       {"versions", binding_.versions()},
                       {"points_at", binding_.points_at("j", "t")},
                       {"has_changed", sql::is_not(sql::all_of(unchanged))}});
    undoing_.refuse_lost_edits(undoing_.images.kept_key(), changed, "Rows", false);
}

// An open version that was added by hand would be left overlapping one that reopens.
void Undo::refuse_added_versions() {
    const Sql added(R"(
        {images}
        JOIN {versions} AS o ON {is_reopening}
        JOIN {versions} AS t ON {is_same_member}
        WHERE {is_open_beside_reopening}
            AND NOT EXISTS (SELECT 1 FROM #scd_images AS i WHERE {has_image}))",
                    {{"versions", binding_.versions()},
                     {"has_image", binding_.points_at("i", "t")},
                     {"images", Images::of({Image::Before, Image::BeforeClosing})},
                     {"is_reopening", binding_.points_at("j", "o")},
                     {"is_same_member", are_equal(binding_.key.in("o"), binding_.key.in("t"))},
                     {"is_open_beside_reopening",
                      sql::all_of({was_open(), sql::is_not(binding_.is_open("o")), binding_.is_open("t")})}});
    undoing_.refuse_lost_edits(binding_.key.in("t"), added, "Rows", false);
}

// Only the rows that are removed lose these values.
void Undo::refuse_changed_outside_columns() {
    for (const OutsideField& field : undoing_.is_confirmed ? std::vector<OutsideField>() : binding_.outside_fields()) {
        const auto value_in = [&](const Sql& alias) { return sql::operand(field.exposed_in(alias), field); };
        Sql is_edited;
        if (undoing_.images.holds(field)) {
            is_edited = sql::differs(value_in("t"), undoing_.images.kept(field));
        } else if (field.is_carried() && field.type.kind != TypeKind::Unknown) {
            // With no image to go by, a value is lost if none of the member's other versions has it.
            is_edited = Sql(R"(
                {value} IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM {versions} AS o
                    WHERE {is_same_member} AND NOT ({is_removed}) AND {has_it}))",
                            {{"value", field.exposed_in("t")},
                             {"versions", binding_.versions()},
                             {"is_same_member", are_equal(binding_.key.in("o"), binding_.key.in("t"))},
                             {"is_removed", was_inserted("o")},
                             {"has_it", sql::same(value_in("o"), value_in("t"))}});
        } else {
            continue;
        }
        const Sql edited(R"(
            {images}
            JOIN {versions} AS t ON {points_at}
            WHERE {is_edited})",
                         {{"images", Images::of({Image::Inserted})},
                          {"versions", binding_.versions()},
                          {"points_at", binding_.points_at("j", "t")},
                          {"is_edited", is_edited}});
        undoing_.refuse_lost_edits(binding_.key.in("t"), edited, fmt::format("Values of {} in rows", field.shown),
                                   true);
    }
}

void Undo::refuse_referenced_rows(int64_t dimension_id) {
    for (const ColumnReference& fact : known_facts(session_, dimension_id, binding_)) {
        const Identity& identity = binding_.identity;
        const Sql key = "f." + sql::name(fact.column);
        const Sql is_removed =
            identity.is_numbered
                ? undoing_.entry.inserted.holds(identity, key)
                : key + sql::collate(identity.column.collation) + " IN " +
                      sql::subquery(select(identity.in("t"), versions_where(binding_, was_inserted("t"))));
        if (const int64_t rows = session_.count(sql::as(fact.table, "f").add_line(sql::where(is_removed)))) {
            fail(
                "In {} of {}, {} holds the key of a version that load {} added. Delete those facts, or set their keys "
                "to NULL "
                "or {}, first.",
                counted(rows, "row"), fact.table.shown(), fact.column, undoing_.entry.id,
                identity.unknown_key().text());
        }
    }
}

void Undo::write() {
    const bool has_mirror_images = !undoing_.images.mirror_columns().empty();
    // A foreign key may tie the current table to the rows that are removed.
    if (has_mirror_images) {
        restore_mirror(undoing_);
    }
    if (inserted_ > 0 && rewritten_ > 0) {
        restore_links();
    }
    // New rows go first, so that a unique index on current rows is never violated on the way.
    for (const Table* table : {binding_.control ? &*binding_.control : nullptr, &binding_.target}) {
        if (table != nullptr && inserted_ > 0) {
            expect(inserted_, session_.execute(Sql("DELETE t FROM {table} AS t WHERE {was_inserted}",
                                                   {{"table", table->name}, {"was_inserted", was_inserted("t")}})));
        }
    }
    if (rewritten_ > 0) {
        restore_versions();
    }
    if (closed_ > 0) {
        reopen_closed_versions();
    }
    if (binding_.current_table && !has_mirror_images) {
        mirror_anew(undoing_);
    }
    for (const TableName& table : {journal_of(binding_), memory_of(binding_)}) {
        session_.execute(
            Sql("DELETE FROM {table} WHERE scd_load >= {load}", {{"table", table}, {"load", undoing_.entry.id}}));
    }
}

// A foreign key may tie rows that stay to those that are removed.
void Undo::restore_links() {
    std::vector<FieldValue> values;
    for (const Input& input : binding_.attributes) {
        if (same_name(input.follows, binding_.definition.name)) {
            values.push_back({&input, undoing_.images.kept(input).sql});
        }
    }
    update_fields(session_, binding_, values, {Images::of({Image::Before}), "j"});
}

void Undo::restore_versions() {
    const std::vector<const Field*> fields = binding_.fields();
    std::vector<FieldValue> values;
    for (const Field* field : std::span(fields).subspan(binding_.key.size())) {
        values.push_back({field, undoing_.images.kept(*field).sql});
    }
    // A second statement would take a row that has moved for the one that had its start.
    const bool keeps_ids =
        binding_.identity.is_numbered || !binding_[ValidFrom] ||
        session_.count(Sql("{images} JOIN {versions} AS t ON {points_at} WHERE {moves}",
                           {{"images", Images::of({Image::Before})},
                            {"versions", binding_.versions()},
                            {"points_at", binding_.points_at("j", "t")},
                            {"moves", sql::differs(binding_[ValidFrom]->operand("t"),
                                                   undoing_.images.kept(*binding_[ValidFrom]))}})) == 0;
    const Sql reopens = binding_.keeps_history() && keeps_ids ? was_open() : Sql();
    const KeyedRows rows{Images::of({Image::Before}), "j"};
    expect(rewritten_, update_and_reopen(session_, binding_, values, rows, reopens).value_or(rewritten_));
}

void Undo::reopen_closed_versions() {
    const auto restored = [&](const Field* field) { return FieldValue{field, undoing_.images.kept(*field).sql}; };
    std::vector<FieldValue> values;
    std::ranges::transform(binding_.closing_fields(), std::back_inserter(values), restored);
    expect(closed_,
           update_fields(session_, binding_, values, {Images::of({Image::BeforeClosing}), "j"}).value_or(closed_));
}

void Undo::expect(int64_t expected, int64_t touched) const {
    if (touched != expected) {
        fail("The rows of load {} have changed since: it wrote {} where there are now {}.", undoing_.entry.id, expected,
             touched);
    }
}

}  // namespace scd
