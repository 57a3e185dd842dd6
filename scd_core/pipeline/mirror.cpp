#include "scd_core/pipeline/mirror.hpp"

#include "scd_core/definition/mirrored.hpp"
#include "scd_core/pipeline/unfit.hpp"
#include "scd_core/sql/writes.hpp"

namespace scd {
namespace {

Sql is_up_to_date(const Binding& binding) {
    return sql::all_of(mirrored_columns(binding), [&](const Field& column) {
        const sql::Conversion conversion = mirror_conversion(binding, column);
        return sql::all_of({sql::same(column.operand("c"), conversion.comparable),
                            sql::only_if(!conversion.fails.empty(), sql::is_not(conversion.fails))});
    });
}

// In #scd_mirror, a member's action is the kind of image that it leaves first.
Sql find_edits(const Binding& binding, const TableName& table, const Sql& members) {
    const BusinessKey& key = binding.key;
    const auto is_concerned = [&](const Sql& alias) {
        return sql::only_if(!members.empty(), Sql("EXISTS (SELECT 1 FROM {members} AS m WHERE {is_same_member})",
                                                  {{"members", members},
                                                   {"is_same_member", are_equal(key.in(alias), key.slots_in("m"))}}));
    };
    return Sql(
        R"(
            INSERT INTO #scd_mirror
            SELECT {mirror_key}, {delete}
            FROM {table} AS c
            WHERE {is_stray}
            UNION
            SELECT {version_key}, {insert_or_update}
            FROM {versions} AS t
            LEFT JOIN {table} AS c ON {is_its_row}
            WHERE {is_behind})",
        {{"mirror_key", sql::list(key.in("c"))},
         {"delete", Image::MirrorDeleted},
         {"table", table},
         {"is_stray", sql::all_of({is_stray_mirror(binding), is_concerned("c")})},
         {"version_key", sql::list(key.in("t"))},
         {"insert_or_update", sql::choose(key.in("c")[0] + " IS NULL", Image::MirrorInserted, Image::MirrorBefore)},
         {"versions", binding.versions()},
         {"is_its_row", sql::all_of({are_equal(key.in("c"), key.in("t")), is_mirror_of_member(binding)})},
         {"is_behind", sql::all_of({is_live(binding, "t"), are_not_null(key.in("t")), is_concerned("t"),
                                    sql::is_not(is_up_to_date(binding))})}});
}

Sql has_action(Image action) { return "m.scd_action = " + Sql(action); }

}  // namespace

MirrorEdits::MirrorEdits(Session& session, const Binding& binding, const Sql& members)
    : session_(session), binding_(binding), table_(binding.current_table.value().name) {
    session.create_temporary("#scd_mirror", binding.key.slot_declarations() + ", scd_action int NULL");
    if (session.execute(find_edits(binding, table_, members)) == 0) {
        return;
    }
    session.read({{sql::count_if(has_action(Image::MirrorDeleted)), &deletes_},
                  {sql::count_if(has_action(Image::MirrorBefore)), &updates_},
                  {sql::count_if(has_action(Image::MirrorInserted)), &inserts_}},
                 "#scd_mirror AS m");
    const SuspectRows versions{binding.key.in("t"), live_versions(), "",
                               fmt::format("Change that column of {}.", table_.shown())};
    for (const Field& column : mirrored_columns(binding)) {
        refuse_unfit(session, binding.key, versions, "In the current table, " + value_for(column, "the dimension's"),
                     mirror_conversion(binding, column));
    }
}

Sql MirrorEdits::live_versions() const {
    return Sql(R"(
        #scd_mirror AS m
        JOIN {versions} AS t ON {is_same_member} AND {is_live})",
               {{"versions", binding_.versions()},
                {"is_same_member", are_equal(binding_.key.in("t"), binding_.key.slots_in("m"))},
                {"is_live", is_live(binding_, "t")}});
}

Sql MirrorEdits::rows_where(Image action) const {
    return Sql(R"(
        {table} AS c
        JOIN #scd_mirror AS m ON {is_same_member}
        WHERE {has_action} AND {is_of_member})",
               {{"table", table_},
                {"is_same_member", are_equal(binding_.key.in("c"), binding_.key.slots_in("m"))},
                {"has_action", has_action(action)},
                {"is_of_member", is_mirror_of_member(binding_)}});
}

void MirrorEdits::list(std::vector<Row>& edits, int64_t limit) const {
    int64_t code = 0;
    Row key;
    session_.each(
        SelectList{{"m.scd_action", &code}}.add_all(binding_.key.slots_in("m"), key).top(limit - std::ssize(edits)),
        "#scd_mirror AS m ORDER BY " + binding_.key.slots(), [&] {
            const auto action = static_cast<Image>(code);
            const std::string verb = action == Image::MirrorDeleted  ? "delete"
                                     : action == Image::MirrorBefore ? "update"
                                                                     : "insert";
            edits.push_back({"current " + verb, binding_.key.show(key), {}, {}, {}, std::string()});
        });
}

void MirrorEdits::journal_before(const Journal& journal) const {
    if (deletes_ > 0) {
        journal.copy_mirror_rows(Image::MirrorDeleted, deleted_rows());
    }
    if (updates_ > 0) {
        journal.copy_mirror_rows(Image::MirrorBefore, rows_where(Image::MirrorBefore));
    }
}

void MirrorEdits::journal_after(const Journal& journal) const {
    if (updates_ > 0) {
        journal.copy_mirror_rows(Image::MirrorAfter, rows_where(Image::MirrorBefore));
    }
    if (inserts_ > 0) {
        journal.copy_mirror_rows(Image::MirrorInserted, rows_where(Image::MirrorInserted));
    }
}

void MirrorEdits::write() const {
    sql::Settings columns;
    for (const Field& column : mirrored_columns(binding_)) {
        columns.push_back({column.quoted(), mirror_conversion(binding_, column).stored.sql});
    }
    if (deletes_ > 0) {
        session_.execute(sql::lines({"DELETE c", "FROM " + deleted_rows()}));
    }
    if (updates_ > 0) {
        session_.execute(
            sql::update_rows("c", columns,
                             Sql(R"(
                                 {live_versions}
                                 JOIN {table} AS c ON {is_same_member}
                                 WHERE {is_updated} AND {is_of_member})",
                                 {{"live_versions", live_versions()},
                                  {"table", table_},
                                  {"is_same_member", are_equal(binding_.key.in("c"), binding_.key.slots_in("m"))},
                                  {"is_updated", has_action(Image::MirrorBefore)},
                                  {"is_of_member", is_mirror_of_member(binding_)}})));
    }
    if (inserts_ > 0) {
        session_.execute(
            sql::insert_rows(table_, columns, live_versions().add_line(sql::where(has_action(Image::MirrorInserted)))));
    }
}

}  // namespace scd
