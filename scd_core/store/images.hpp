#pragma once

#include "scd_core/store/journal.hpp"
#include "scd_core/store/side_tables.hpp"

namespace scd {

// One log entry's part of the journal, copied to #scd_images. Its rows are aliased j, and point at their versions.
class Images {
public:
    Images(Session& session, const Binding& binding, const Log& log, const LogEntry& entry);

    // A derived table of these kinds.
    static Sql of(std::initializer_list<Image> kinds);
    [[nodiscard]] bool holds(const OutsideField& field) const;
    // The columns of the current table that the images hold. None, if they are not of this table.
    [[nodiscard]] const std::vector<Field>& mirror_columns() const { return mirror_columns_; }

    template <typename AnyField>
    [[nodiscard]] sql::Operand kept(const AnyField& field) const {
        return side_column(field, binding_.dialect).operand("j");
    }
    [[nodiscard]] SqlList kept_key() const;

private:
    const Binding& binding_;
    std::vector<std::string> extras_;
    std::vector<Field> mirror_columns_;
};

}  // namespace scd
