#include "scd_core/procedures/violations.hpp"

#include <algorithm>
#include <array>

#include "scd_core/definition/versions.hpp"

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
            // Each search costs several loads.
            if (violators_.size() == members_shown) {
                throw WarehouseError(
                    error.number,
                    fmt::format("More than {} members violate constraints, which is too many to reject. {}",
                                members_shown, error.what()));
            }
            std::optional<Violator> found = search(session, work);
            if (!found) {
                throw;
            }
            violators_.push_back(std::move(*found));
        }
    }
}

std::optional<Violations::Violator> Violations::search(Session& session, const std::function<Report()>& work) {
    const int load = try_.load;
    std::optional<Violator> found;
    // The members up to `sound` can be written, and those up to `unsound` cannot.
    for (int64_t sound = -1, unsound = try_.rows + 1; unsound - sound > 1 && session.can_try_again();) {
        probe_ = {load, sound + (unsound - sound) / 2};
        try {
            try_ = {};
            session.transact(/*commits=*/false, work);
        } catch (const Error& error) {
            if (ends_the_call(error)) {
                throw;
            }
        }
        const bool is_violated = try_.load == load && !try_.violation.empty();
        (is_violated ? unsound : sound) = probe_->last_member;
        found = is_violated ? Violator{load, try_.last_key, try_.violation} : found;
    }
    probe_.reset();
    return found && !found->key.empty() && session.can_try_again() ? found : std::nullopt;
}

void Violations::set_aside(Session& session, const BusinessKey& key, Captured& captured) {
    try_ = {try_.load + 1, captured.rows};
    for (const Violator& violator : violators_) {
        if (violator.load == try_.load &&
            session.execute("DELETE r FROM #scd_rows AS r WHERE " +
                            are_equal(key.slots_in("r"), key.constants(violator.key))) > 0) {
            Faults& faults = captured.faults;
            faults.kinds.push_back(
                {fmt::format("A constraint refuses the rows of {}. {}", key.show(violator.key), violator.error),
                 "",
                 violator.error,
                 {{violator.key}}});
            ++faults.rows;
            faults.quote_values = captured.has_gaps = true;
        }
    }
    if (probe_ && probe_->load == try_.load) {
        session.execute("DELETE FROM #scd_rows WHERE scd_member > " + Sql(probe_->last_member));
        captured.has_gaps = true;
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
    } catch (const WarehouseError& error) {
        if (!try_.is_written && std::ranges::find(violation_errors, error.number) != violation_errors.end()) {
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
