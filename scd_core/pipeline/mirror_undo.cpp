#include "scd_core/pipeline/mirror_undo.hpp"

#include <algorithm>

#include "scd_core/definition/mirrored.hpp"
#include "scd_core/pipeline/mirror.hpp"
#include "scd_core/sql/writes.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

bool is_among(const std::vector<Field>& columns, const TableColumn& column) {
    return std::ranges::contains(columns, column.name, &Field::name);
}

const Table& mirror_of(const Undoing& undoing) { return undoing.binding.current_table.value(); }

// The image's key, as the current table compares it.
SqlList kept_key(const Undoing& undoing) {
    return sql::each(undoing.binding.key, [&](const Input& key) {
        const TableColumn& column = *mirror_of(undoing).find(key.name);
        return sql::convert(undoing.images.kept(column), column, undoing.binding.dialect).stored.sql;
    });
}

Sql is_row_of_image(const Undoing& undoing) {
    return sql::all_of(
        {are_equal(undoing.binding.key.in("c"), kept_key(undoing)), is_mirror_of_member(undoing.binding)});
}

Sql rows_of(const Undoing& undoing, Image kind) {
    return Sql(R"(
        {table} AS c
        JOIN {images} ON {is_row_of_image})",
               {{"table", mirror_of(undoing).name},
                {"images", Images::of({kind})},
                {"is_row_of_image", is_row_of_image(undoing)}});
}

// `rows` ends in a condition. Without an image to go by, any value that no default gave was typed in.
void refuse_lost_own_values(const Undoing& undoing, const Sql& rows) {
    const Binding& binding = undoing.binding;
    for (const Field& column : undoing.is_confirmed ? std::vector<Field>() : journaled_mirror_columns(binding)) {
        const bool is_held = is_among(undoing.images.mirror_columns(), column);
        if (!column.identity && !is_among(mirrored_columns(binding), column) && (is_held || !column.has_default)) {
            const Sql is_edited = is_held ? sql::differs(column.operand("c"), undoing.images.kept(column))
                                          : column.in("c") + " IS NOT NULL";
            undoing.refuse_lost_edits(binding.key.in("c"), rows + " AND " + is_edited,
                                      fmt::format("Values of {} in the current table's rows", column.shown), true);
        }
    }
}

std::vector<Field> held_mirrored_columns(const Undoing& undoing) {
    std::vector<Field> columns = mirrored_columns(undoing.binding);
    std::erase_if(columns, [&](const Field& column) { return !is_among(undoing.images.mirror_columns(), column); });
    return columns;
}

sql::Settings from_images(const Undoing& undoing, const std::vector<Field>& columns) {
    sql::Settings settings;
    for (const Field& column : columns) {
        settings.push_back({column.quoted(), undoing.images.kept(column).sql});
    }
    return settings;
}

}  // namespace

void refuse_changed_mirror(const Undoing& undoing) {
    // A row that the load deleted must still be missing, and any other as the load left it.
    const Sql is_as_left(R"(
        (j.scd_image = {deleted} AND {key} IS NULL)
        OR (j.scd_image <> {deleted} AND {is_unchanged}))",
                         {{"deleted", Image::MirrorDeleted},
                          {"key", undoing.binding.key.in("c")[0]},
                          {"is_unchanged", sql::all_of(held_mirrored_columns(undoing), [&](const Field& column) {
                               const auto is_it = [&](const Field& field) {
                                   return same_name(field.name, column.name);
                               };
                               // A computed value follows from the others, and after an erasure its image cannot be
                               // worked out again.
                               return sql::only_if(std::ranges::none_of(undoing.binding.computed, is_it),
                                                   sql::same(column.operand("c"), undoing.images.kept(column)));
                           })}});
    const Sql changed(R"(
        {images}
        LEFT JOIN {table} AS c ON {is_row_of_image}
        WHERE {has_changed})",
                      {{"images", Images::of({Image::MirrorDeleted, Image::MirrorAfter, Image::MirrorInserted})},
                       {"table", mirror_of(undoing).name},
                       {"is_row_of_image", is_row_of_image(undoing)},
                       {"has_changed", sql::is_not(is_as_left)}});
    undoing.refuse_lost_edits(kept_key(undoing), changed, "Rows of the current table", false);
    refuse_lost_own_values(undoing, rows_of(undoing, Image::MirrorInserted));
}

void restore_mirror(const Undoing& undoing) {
    Session& session = undoing.session;
    session.execute(sql::lines({"DELETE c", "FROM " + rows_of(undoing, Image::MirrorInserted)}));
    session.execute(sql::update_rows("c", from_images(undoing, held_mirrored_columns(undoing)),
                                     rows_of(undoing, Image::MirrorBefore)));
    if (const Sql deleted = Images::of({Image::MirrorDeleted}); session.exists(deleted)) {
        const std::vector<Field>& columns = undoing.images.mirror_columns();
        const TableName& table = mirror_of(undoing).name;
        const Sql insert = sql::insert_rows(table, from_images(undoing, columns), deleted);
        session.execute(std::ranges::any_of(columns, &Field::identity) ? sql::with_identity_insert(table, insert)
                                                                       : insert);
    }
}

void mirror_anew(const Undoing& undoing) {
    undoing.session.create_temporary("#scd_members", undoing.binding.key.slot_declarations());
    undoing.session.execute(
        sql::lines({"INSERT INTO #scd_members",
                    select(sql::list(undoing.images.kept_key()),
                           Images::of({Image::Before, Image::After, Image::Inserted, Image::BeforeClosing}))}));
    const MirrorEdits edits(undoing.session, undoing.binding, "#scd_members");
    refuse_lost_own_values(undoing, edits.deleted_rows());
    edits.write();
}

}  // namespace scd
