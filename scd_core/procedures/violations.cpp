#include "scd_core/procedures/violations.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/apply.hpp"

namespace scd {
namespace {

// Of a CHECK or a foreign key, of a unique index, and of a unique constraint.
constexpr std::array violation_errors{547, 2601, 2627};

}  // namespace

Report Violations::transact(Session& session, bool commits, const std::function<Report()>& work) {
    while (true) {
        try {
            try_ = {};
            return session.transact(commits, work);
        } catch (const WarehouseError& error) {
            if (try_.violation.empty() || !session.can_try_again()) {
                throw;
            }
            if (!std::exchange(plans_by_member_, true)) {
                continue;
            }
            // Each search costs several loads.
            if (violators_.size() == members_shown) {
                throw WarehouseError(
                    error.number,
                    fmt::format("More than {} members violate constraints, which is too many to reject. {}",
                                members_shown, error.what()));
            }
            const Search search{session, work, try_.number};
            const Probe all{try_.load, 1, try_.rows};
            // With no member at all it may fail too, in the current table.
            std::optional<Violator> found =
                try_only(search, {all.load, 1, 0}) == 0 ? find_among(search, all) : std::nullopt;
            probe_.reset();
            if (!found || found->key.empty() || !session.can_try_again()) {
                throw;
            }
            violators_.push_back(std::move(*found));
        } catch (const Error& error) {
            if (!try_.has_source_changed || ends_the_call(error) || !session.can_try_again()) {
                throw;
            }
            plans_by_member_ = true;
        }
    }
}

int Violations::try_only(const Search& search, const Probe& probe) {
    probe_ = probe;
    try_ = {};
    try {
        if (search.session.can_try_again()) {
            search.session.transact(/*commits=*/false, search.work);
        }
    } catch (const Error& error) {
        if (ends_the_call(error)) {
            throw;
        }
    }
    return try_.load == probe.load ? try_.number : 0;
}

// Two members that swap a unique value fail when they are parted. So a half that fails is searched, but only the whole
// call's own error makes a violator.
std::optional<Violations::Violator> Violations::find_among(const Search& search, const Probe& members) {
    const int number = try_only(search, members);
    const auto [load, first, last] = members;
    if (number == 0 || first >= last) {
        return number == search.number ? std::optional(Violator{load, try_.last_key, try_.violation}) : std::nullopt;
    }
    const int64_t middle = std::midpoint(first, last);
    std::optional<Violator> found = find_among(search, {load, first, middle});
    found = found ? found : find_among(search, {load, middle + 1, last});
    return found || number != search.number ? found : find_last_of_pair(search, members);
}

// Each is sound alone, but they want the same unique value.
std::optional<Violations::Violator> Violations::find_last_of_pair(const Search& search, const Probe& members) {
    std::optional<Violator> found;
    for (int64_t sound = members.first_member, unsound = members.last_member + 1; unsound - sound > 1;) {
        const int64_t middle = std::midpoint(sound, unsound);
        const bool is_violated = try_only(search, {members.load, members.first_member, middle}) == search.number;
        (is_violated ? unsound : sound) = middle;
        found = is_violated ? Violator{members.load, try_.last_key, try_.violation} : found;
    }
    return found;
}

void Violations::set_aside(Session& session, const BusinessKey& key, Captured& captured) {
    try_.rows = captured.rows;
    for (const Violator& violator : violators_) {
        if (violator.load == try_.load &&
            session.execute("DELETE r FROM #scd_rows AS r WHERE " +
                            are_equal(key.slots_in("r"), key.constants(violator.key))) > 0) {
            Faults& faults = captured.faults;
            faults.kinds.push_back(
                {fmt::format("A constraint refuses the rows of {}. {}", key.show(violator.key), violator.error),
                 "",
                 fmt::format("{} {}", refused_by_constraint, violator.error),
                 {{violator.key}}});
            ++faults.rows;
            faults.error_number = violation_errors[0];
        }
    }
    if (probe_ && probe_->load == try_.load) {
        session.execute(Sql("DELETE FROM #scd_rows WHERE scd_member < {first} OR scd_member > {last}",
                            {{"first", probe_->first_member}, {"last", probe_->last_member}}));
        Row last_key;
        if (session.read(SelectList().add_all(key.slots_in("r"), last_key).top(1),
                         "#scd_rows AS r ORDER BY r.scd_member DESC")) {
            try_.last_key = last_key;
        }
    }
}

void Violations::watch(const std::function<void()>& write) {
    try {
        write();
    } catch (const SourceChanged&) {
        try_.has_source_changed = true;
        throw;
    } catch (const WarehouseError& error) {
        if (!try_.is_written && std::ranges::contains(violation_errors, error.number)) {
            try_.number = error.number;
            try_.violation = error.what();
        }
        throw;
    }
}

void Violations::note_written() {
    try_.is_written = true;
    if (probe_ && probe_->load == try_.load) {
        fail("The members of this try violate nothing.");
    }
}

}  // namespace scd
