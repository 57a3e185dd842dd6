#include "scd_core/load/mirror_undo.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/load/mirror.hpp"
#include "scd_core/load/undo.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

bool is_among(const std::vector<Field>& columns, const TableColumn& column) {
    return std::ranges::any_of(columns, [&](const Field& each) { return each.name == column.name; });
}

// The image's key, as the current table compares it.
std::string kept_key(const Dimension& dimension, const Images& images, const Input& key) {
    const TableColumn& column = *dimension.current_table->find(key.name);
    return sql::convert(images.kept(column), column, dimension.engine).stored.sql;
}

std::string is_row_of_image(const Dimension& dimension, const Images& images) {
    return join(dimension.keys, " AND ",
                [&](const Input& key) { return key.in("c") + " = " + kept_key(dimension, images, key); }) +
           " AND " + is_mirror_of_member(dimension);
}

std::string rows_of(const Dimension& dimension, const Images& images, Image kind) {
    return fmt::format("{} AS c JOIN {} ON {}", dimension.current_table->name.quoted(), Images::of({kind}),
                       is_row_of_image(dimension, images));
}

// `rows` ends in a condition. Without an image to go by, any value that no default gave was typed in.
void refuse_lost_own_values(Session& session, const Dimension& dimension, const LogEntry& entry, const Images& images,
                            const std::string& rows) {
    for (const Field& column : journaled_mirror_columns(dimension)) {
        const bool is_held = is_among(images.mirror_columns(), column);
        if (!column.identity && !is_among(mirrored_columns(dimension), column) && (is_held || !column.has_default)) {
            const std::string is_edited =
                is_held ? sql::differs(column.operand("c"), images.kept(column)) : column.in("c") + " IS NOT NULL";
            refuse_lost_edits(session, dimension, entry, dimension.key_list("c"),
                              fmt::format("{} AND {}", rows, is_edited),
                              fmt::format("Values of {} in the current table's rows", column.shown), true);
        }
    }
}

std::vector<Field> held_mirrored_columns(const Dimension& dimension, const Images& images) {
    std::vector<Field> columns = mirrored_columns(dimension);
    std::erase_if(columns, [&](const Field& column) { return !is_among(images.mirror_columns(), column); });
    return columns;
}

}  // namespace

void refuse_changed_mirror(Session& session, const Dimension& dimension, const LogEntry& entry, const Images& images,
                           bool confirmed) {
    const std::string is_unchanged = join(held_mirrored_columns(dimension, images), " AND ", [&](const Field& column) {
        return sql::same(column.operand("c"), images.kept(column));
    });
    // A row that the load deleted must still be missing, and any other as the load left it.
    refuse_lost_edits(
        session, dimension, entry,
        join(dimension.keys, ", ", [&](const Input& key) { return kept_key(dimension, images, key); }),
        fmt::format(
            "{} LEFT JOIN {} AS c ON {} WHERE {}",
            Images::of({Image::MirrorDeleted, Image::MirrorAfter, Image::MirrorInserted}),
            dimension.current_table->name.quoted(), is_row_of_image(dimension, images),
            sql::is_not(fmt::format("(j.scd_image = {0} AND {1} IS NULL) OR (j.scd_image <> {0} AND {2})",
                                    static_cast<int>(Image::MirrorDeleted), dimension.keys[0].in("c"), is_unchanged))),
        "Rows of the current table", false);
    if (!confirmed) {
        refuse_lost_own_values(session, dimension, entry, images, rows_of(dimension, images, Image::MirrorInserted));
    }
}

void restore_mirror(Session& session, const Dimension& dimension, const Images& images) {
    const std::string table = dimension.current_table->name.quoted();
    const auto kept = [&](const Field& column) { return images.kept(column).sql; };
    session.execute("DELETE c FROM " + rows_of(dimension, images, Image::MirrorInserted));
    session.execute(fmt::format("UPDATE c SET {} FROM {}",
                                join(held_mirrored_columns(dimension, images), ", ",
                                     [&](const Field& column) { return column.quoted() + " = " + kept(column); }),
                                rows_of(dimension, images, Image::MirrorBefore)));
    const std::string deleted = Images::of({Image::MirrorDeleted});
    if (session.count("SELECT COUNT_BIG(*) FROM " + deleted) > 0) {
        const std::vector<Field>& columns = images.mirror_columns();
        const std::string insert = fmt::format("INSERT INTO {} ({}) SELECT {} FROM {}", table,
                                               join(columns, ", ", &Field::quoted), join(columns, ", ", kept), deleted);
        session.execute(std::ranges::any_of(columns, &Field::identity) ? sql::with_identity_insert(table, insert)
                                                                       : insert);
    }
}

void mirror_anew(Session& session, const Dimension& dimension, const LogEntry& entry, const Images& images,
                 bool confirmed) {
    session.create_temporary("#scd_members", dimension.slot_declarations());
    session.execute(fmt::format("INSERT INTO #scd_members SELECT {} FROM {}",
                                join(dimension.keys, ", ", [&](const Input& key) { return images.kept(key).sql; }),
                                Images::of({Image::Before, Image::After, Image::BeforeClosing})));
    const MirrorChanges changes(session, dimension, "#scd_members");
    if (!confirmed) {
        refuse_lost_own_values(session, dimension, entry, images, changes.deleted_rows());
    }
    changes.write();
}

}  // namespace scd
