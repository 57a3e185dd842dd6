#pragma once

#include "scd_core/planner/draft.hpp"

namespace scd {

// Works out one member's Type 3 columns. With OldCity = City:
//
//     City     Oslo  Oslo  Bern  Bern  Oslo
//     OldCity  Graz  Graz  Oslo  Oslo  Bern
//
// A version shows the latest earlier value that differs from its own. Until there is one, it carries on what the
// version before it shows: here Graz, which the table held when it was adopted.
class PreviousValues {
public:
    // The member's versions must be sorted.
    PreviousValues(const Member& member, const Policy& policy);

    // Takes the drafts in order. Empty if the draft's stored row is right as it is.
    std::vector<PreviousValue> of_next(const Draft& draft);

private:
    // Follows one column along a run of versions.
    struct Trail {
        std::optional<Values> last;
        std::optional<Values> earlier;  // the latest value that differs from `last`

        void advance(const Values& next);
    };

    struct Column {
        Trail drafted;
        std::vector<std::optional<Values>> stored_earlier;  // for each stored version
        int64_t carried_row = row_of_nulls;
    };

    [[nodiscard]] Values followed(size_t column, const PerGroup<Values>& values) const;
    PreviousValue from_versions(size_t column, const Draft& draft);
    [[nodiscard]] PreviousValue from_overwrite(size_t column, const Draft& draft) const;

    const Member& member_;
    const std::vector<FollowedColumn>& followed_;
    std::vector<Column> columns_;
    const Version* stored_before_ = nullptr;
};

}  // namespace scd
