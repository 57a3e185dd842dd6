#include "scd_core/load/mirror.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/load/unfit.hpp"

namespace scd {
namespace {

// In #scd_mirror, a member's action is the kind of image that it leaves first.
int code_of(Image action) { return static_cast<int>(action); }

// The column of the dimension's rows that the current table's has the name of, if there is one.
const TableColumn* original_of(const Dimension& dimension, const TableColumn& column) {
    for (const Field* field : dimension.fields()) {
        if (same_name(field->name, column.name)) {
            return field;
        }
    }
    return dimension.target.find(column.name);
}

sql::Conversion conversion_to(const Dimension& dimension, const Field& column) {
    const Field original{*original_of(dimension, column)};
    const bool is_key =
        std::ranges::any_of(dimension.keys, [&](const Input& key) { return key.name == original.name; });
    return (is_key ? sql::convert_key : sql::convert)(
        sql::prepare(original.operand("t"), column.type, dimension.date_order), column, dimension.engine);
}

std::string is_up_to_date(const Dimension& dimension) {
    return join(mirrored_columns(dimension), " AND ", [&](const Field& column) {
        const sql::Conversion conversion = conversion_to(dimension, column);
        return sql::same(column.operand("c"), conversion.comparable) +
               (conversion.fails.empty() ? "" : " AND " + sql::is_not(conversion.fails));
    });
}

}  // namespace

std::vector<Field> mirrored_columns(const Dimension& dimension) {
    std::vector<Field> columns;
    for (const TableColumn& column : dimension.current_table->columns) {
        if (!column.generated && !column.identity && original_of(dimension, column) != nullptr) {
            columns.push_back({column, false, column.name});
        }
    }
    return columns;
}

std::string is_mirror_of_member(const Dimension& dimension) {
    const std::string has_key =
        join(dimension.keys, " AND ", [](const Input& key) { return key.in("c") + " IS NOT NULL"; });
    return dimension.current_table->find(dimension.surrogate.name) == nullptr
               ? has_key
               : has_key + " AND " + sql::is_not(dimension.is_special(dimension.surrogate.in("c")));
}

std::string is_stray_mirror(const Dimension& dimension) {
    return fmt::format("{} AND NOT EXISTS (SELECT 1 FROM {} AS t WHERE {} AND {})", is_mirror_of_member(dimension),
                       dimension.versions(), dimension.keys_match("c", "t"), dimension.is_live("t"));
}

MirrorChanges::MirrorChanges(Session& session, const Dimension& dimension, const std::string& members)
    : session_(session), dimension_(dimension) {
    const auto is_concerned = [&](std::string_view alias) {
        return members.empty() ? ""
                               : fmt::format(" AND EXISTS (SELECT 1 FROM {} AS m WHERE {})", members,
                                             dimension.key_matches_slots(alias, "m"));
    };
    const std::string table = dimension.current_table->name.quoted();
    const std::string first_key = dimension.keys[0].in("c");
    session.create_temporary("#scd_mirror", dimension.slot_declarations() + ", scd_action int NULL");
    const int64_t changes = session.execute(
        fmt::format("INSERT INTO #scd_mirror SELECT {}, {} FROM {} AS c WHERE {}{} "
                    "UNION SELECT {}, CASE WHEN {} IS NULL THEN {} ELSE {} END FROM {} AS t LEFT JOIN {} AS c ON {} "
                    "AND {} WHERE {} AND {}{} AND {}",
                    dimension.key_list("c"), code_of(Image::MirrorDeleted), table, is_stray_mirror(dimension),
                    is_concerned("c"), dimension.key_list("t"), first_key, code_of(Image::MirrorInserted),
                    code_of(Image::MirrorBefore), dimension.versions(), table, dimension.keys_match("c", "t"),
                    is_mirror_of_member(dimension), dimension.is_live("t"),
                    join(dimension.keys, " AND ", [](const Input& key) { return key.in("t") + " IS NOT NULL"; }),
                    is_concerned("t"), sql::is_not(is_up_to_date(dimension))));
    if (changes == 0) {
        return;
    }
    for (const Row& row : session.rows("SELECT scd_action, COUNT_BIG(*) FROM #scd_mirror GROUP BY scd_action")) {
        const auto action = static_cast<Image>(to_integer(row[0]).value());
        (action == Image::MirrorDeleted  ? deletes_
         : action == Image::MirrorBefore ? updates_
                                         : inserts_) = to_integer(row[1]).value();
    }
    const SuspectRows versions{dimension.key_list("t"),
                               fmt::format("{} AS t JOIN #scd_mirror AS m ON {} WHERE {}", dimension.versions(),
                                           dimension.key_matches_slots("t", "m"), dimension.is_live("t")),
                               fmt::format("Change that column of {}.", dimension.current_table->name.shown())};
    for (const Field& column : mirrored_columns(dimension)) {
        refuse_unfit(session, dimension, versions, "In the current table, " + value_for(column, "the dimension's"),
                     conversion_to(dimension, column));
    }
}

std::string MirrorChanges::rows_where(Image action) const {
    return fmt::format("{} AS c JOIN #scd_mirror AS m ON {} WHERE m.scd_action = {} AND {}",
                       dimension_.current_table->name.quoted(), dimension_.key_matches_slots("c", "m"), code_of(action),
                       is_mirror_of_member(dimension_));
}

void MirrorChanges::list(std::vector<Row>& edits, int64_t limit) const {
    const std::string keys = dimension_.slot_list("");
    session_.query(
        fmt::format("SELECT TOP ({0}) {1}, scd_action FROM #scd_mirror ORDER BY {1}", limit - std::ssize(edits), keys),
        [&](const Row& row) {
            const auto action = static_cast<Image>(to_integer(row.back()).value());
            const std::string verb = action == Image::MirrorDeleted  ? "delete"
                                     : action == Image::MirrorBefore ? "update"
                                                                     : "insert";
            edits.push_back({"current " + verb, dimension_.show_key(row), {}, {}, {}, std::string()});
        });
}

void MirrorChanges::copy_images(int64_t load_id, Image action, Image image) const {
    const std::vector<Field> columns = journaled_mirror_columns(dimension_);
    session_.execute(fmt::format(
        "INSERT INTO {} (scd_load, scd_image, {}) SELECT {}, {}, {} FROM {}",
        journal_of(dimension_.stored, dimension_.engine),
        join(columns, ", ", [&](const Field& column) { return side_column(column, dimension_.engine).quoted(); }),
        load_id, code_of(image), join(columns, ", ", [](const Field& column) { return column.in("c"); }),
        rows_where(action)));
}

void MirrorChanges::journal_before(int64_t load_id) const {
    if (deletes_ > 0) {
        copy_images(load_id, Image::MirrorDeleted, Image::MirrorDeleted);
    }
    if (updates_ > 0) {
        copy_images(load_id, Image::MirrorBefore, Image::MirrorBefore);
    }
}

void MirrorChanges::journal_after(int64_t load_id) const {
    if (updates_ > 0) {
        copy_images(load_id, Image::MirrorBefore, Image::MirrorAfter);
    }
    if (inserts_ > 0) {
        copy_images(load_id, Image::MirrorInserted, Image::MirrorInserted);
    }
}

void MirrorChanges::write() const {
    const std::vector<Field> columns = mirrored_columns(dimension_);
    const std::string table = dimension_.current_table->name.quoted();
    const auto value = [&](const Field& column) { return conversion_to(dimension_, column).stored.sql; };
    const std::string versions = fmt::format("#scd_mirror AS m JOIN {} AS t ON {} AND {}", dimension_.versions(),
                                             dimension_.key_matches_slots("t", "m"), dimension_.is_live("t"));
    if (deletes_ > 0) {
        session_.execute("DELETE c FROM " + deleted_rows());
    }
    if (updates_ > 0) {
        session_.execute(fmt::format(
            "UPDATE c SET {} FROM {} JOIN {} AS c ON {} WHERE m.scd_action = {} AND {}",
            join(columns, ", ", [&](const Field& column) { return column.quoted() + " = " + value(column); }), versions,
            table, dimension_.key_matches_slots("c", "m"), code_of(Image::MirrorBefore),
            is_mirror_of_member(dimension_)));
    }
    if (inserts_ > 0) {
        session_.execute(fmt::format("INSERT INTO {} ({}) SELECT {} FROM {} WHERE m.scd_action = {}", table,
                                     join(columns, ", ", &Field::quoted), join(columns, ", ", value), versions,
                                     code_of(Image::MirrorInserted)));
    }
}

}  // namespace scd
