#pragma once

#include "scd_core/definition/side_tables.hpp"
#include "scd_core/load/journal.hpp"

namespace scd {

// One log entry's part of the journal, copied to #scd_images. Its rows are aliased j.
class Images {
public:
    Images(Session& session, const Dimension& dimension, const LogEntry& entry);

    // A derived table of these kinds.
    [[nodiscard]] static std::string of(std::initializer_list<Image> kinds);
    [[nodiscard]] bool holds(const OutsideField& field) const;
    // The columns of the current table that the images hold. None, if they are not of this table.
    [[nodiscard]] const std::vector<Field>& mirror_columns() const { return mirror_columns_; }

    template <typename AnyField>
    [[nodiscard]] sql::Operand kept(const AnyField& field) const {
        return side_column(field, dimension_.engine).operand("j");
    }

private:
    const Dimension& dimension_;
    std::vector<std::string> extras_;
    std::vector<Field> mirror_columns_;
};

}  // namespace scd
