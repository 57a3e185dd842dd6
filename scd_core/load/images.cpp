#include "scd_core/load/images.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"

namespace scd {

// The journal has no index, and is read several times.
Images::Images(Session& session, const Dimension& dimension, const LogEntry& entry)
    : dimension_(dimension), extras_(journal_extras_of(session, dimension.stored, entry.id)) {
    std::ranges::copy_if(
        journaled_mirror_columns(dimension), std::back_inserter(mirror_columns_), [&](const Field& column) {
            return contains_name(extras_, journal_extra(dimension.current_table.value(), column, dimension.engine));
        });
    const auto is_held = [&](const Input& key) {
        return std::ranges::any_of(mirror_columns_,
                                   [&](const Field& column) { return same_name(column.name, key.name); });
    };
    if (!std::ranges::all_of(dimension.keys, is_held)) {
        mirror_columns_.clear();
    }
    std::vector<OutsideField> outside = dimension.outside_fields();
    std::erase_if(outside, [&](const OutsideField& field) { return !holds(field); });
    const std::vector<Field> columns = journal_columns(dimension, mirror_columns_, outside);
    session.create_temporary("#scd_images", join(columns, ", ", [](const Field& column) {
                                 return fmt::format("{} {} NULL", column.quoted(), sql::declaration(column));
                             }));
    session.execute(fmt::format("INSERT INTO #scd_images SELECT {} FROM {} WHERE scd_load = {}",
                                join(columns, ", ", &Field::quoted), journal_of(dimension.stored, dimension.engine),
                                entry.id));
}

std::string Images::of(std::initializer_list<Image> kinds) {
    return fmt::format("(SELECT * FROM #scd_images WHERE scd_image IN ({})) AS j",
                       join(kinds, ", ", [](Image kind) { return std::to_string(static_cast<int>(kind)); }));
}

bool Images::holds(const OutsideField& field) const {
    return contains_name(extras_, journal_extra(field, dimension_.engine));
}

}  // namespace scd
