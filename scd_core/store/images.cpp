#include "scd_core/store/images.hpp"

#include <algorithm>

#include "scd_core/values/text.hpp"

namespace scd {

// The journal has no index, and is read several times.
Images::Images(Session& session, const Binding& binding, const Log& log, int64_t load_id)
    : binding_(binding), extras_(log.journal_extras(load_id)) {
    std::ranges::copy_if(journaled_mirror_columns(binding), std::back_inserter(mirror_columns_),
                         [&](const Field& column) { return contains_name(extras_, mirror_extra(binding, column)); });
    const auto is_held = [&](const Input& key) {
        return std::ranges::any_of(mirror_columns_,
                                   [&](const Field& column) { return same_name(column.name, key.name); });
    };
    if (!std::ranges::all_of(binding.key, is_held)) {
        mirror_columns_.clear();
    }
    std::vector<OutsideField> outside = binding.outside_fields();
    std::erase_if(outside, [&](const OutsideField& field) { return !holds(field); });
    const std::vector<Field> columns = journal_columns(binding, mirror_columns_, outside);
    session.create_temporary("#scd_images", declarations_of(columns));
    session.execute(
        Sql(R"(
            INSERT INTO #scd_images
            SELECT {columns}
            FROM {journal}
            WHERE scd_load = {load})",
            {{"columns", sql::list(columns, &Field::quoted)}, {"journal", journal_of(binding)}, {"load", load_id}}));
}

Sql Images::of(std::initializer_list<Image> kinds) {
    return Sql("(SELECT * FROM #scd_images WHERE scd_image IN ({kinds})) AS j",
               {{"kinds", sql::list(kinds, std::identity())}});
}

bool Images::holds(const OutsideField& field) const { return contains_name(extras_, journal_extra(binding_, field)); }

SqlList Images::kept_key() const {
    return sql::each(binding_.key, [&](const Input& key) { return kept(key).sql; });
}

}  // namespace scd
