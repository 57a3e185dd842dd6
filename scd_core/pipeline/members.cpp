#include "scd_core/pipeline/members.hpp"

#include <algorithm>

#include "scd_core/pipeline/parents.hpp"
#include "scd_core/planner/lanes.hpp"
#include "scd_core/sql/writes.hpp"
#include "scd_core/store/side_tables.hpp"

namespace scd {
namespace {

// Bits of one integer, which is cheaper to send than a column for each.
enum Flag : int64_t { Exists = 1, Open = 2, Flagged = 4, Stale = 8, BadDay = 16, AtHorizon = 32, Settled = 64 };
constexpr int64_t flag_of(Role role) { return int64_t{128} << role; }
constexpr int64_t flag_for_differing(Group group) { return flag_of(role_count) << group; }

constexpr int64_t lowest_special_looking_key = -99;

// Row numbers give the order in which things were remembered. A load's Forget comes before its other events.
constexpr const char* memory_order = "m.scd_load, m.scd_kind DESC";

// No rank is 0.
constexpr Values all_nulls{.row = row_of_nulls, .label = 0};

Sql rank_of(const std::vector<const Mapped*>& inputs, bool marks_nulls) {
    const Sql order =
        sql::list(inputs, [](const Input* input) { return sql::list(sql::exact_order(input->captured("r"))); });
    const Sql rank("DENSE_RANK() OVER (PARTITION BY r.scd_member ORDER BY {order})", {{"order", order}});
    const Sql are_null = sql::all_of(inputs, [](const Input* input) { return input->slot_in("r") + " IS NULL"; });
    return marks_nulls ? sql::choose(are_null, all_nulls.label, rank) : rank;
}

// Here, and not in the query, which would have to sort everything once more.
void put_in_row_order(std::vector<Event>& events) {
    std::ranges::sort(events, {}, [](const Event& event) { return event.values[Type2].row; });
}

// The planner needs times, so where the table has none, each version gets a day of its own long ago.
void order_by_key(std::vector<Version>& versions) {
    std::ranges::sort(versions, {}, [](const Version& version) { return std::pair(version.flagged, version.id); });
    Instant start = first_instant;
    for (Version& version : versions) {
        version.span = {start};
        start += std::chrono::days(1);
        version.span.to = version.flagged ? std::nullopt : std::optional(start);
    }
}

}  // namespace

std::vector<MemberReader::VersionColumn> MemberReader::version_columns(const Sql& more_flags) {
    SqlList flags{sql::choose(binding_.key.in("t")[0] + " IS NOT NULL", Exists, 0),
                  sql::choose(binding_.is_open("t"), Open, 0), sql::choose(binding_.is_flagged("t"), Flagged, 0),
                  sql::only_if(!source_.is_stale.empty(), sql::choose(source_.is_stale, Stale, 0))};
    const Sql key = binding_.control ? "t.scd_control_key" : binding_.identity.in("t");
    std::vector<VersionColumn> columns{{"scd_time", binding_.plain_time(ValidFrom, "t"), &stored_.start},
                                       {"scd_end", binding_.plain_time(ValidTo, "t"), &stored_.end}};
    if (binding_.identity.is_numbered) {
        columns.push_back({"scd_key", sql::cast(key, bigint_type), &stored_.key});
    }
    for (const auto& [role, spec, field] : roles_) {
        if (spec.is_flag()) {
            flags.push_back(sql::choose(binding_.is_set(role, "t"), flag_of(role), 0));
        } else if (is_number(role)) {
            columns.push_back({spec.plan_column, sql::cast(field.in("t"), bigint_type), &stored_.numbers[role]});
        }
    }
    if (const Sql has_bad_day = binding_.has_bad_day("t"); !has_bad_day.empty()) {
        flags.push_back(sql::choose(has_bad_day, BadDay, 0));
    }
    flags.push_back(more_flags);
    columns.push_back({"scd_flags", sql::sum_of(flags), &stored_.flags});
    return columns;
}

Version MemberReader::version() const {
    const Grain& grain = binding_.grain;
    const auto has = [&](int64_t flag) { return (stored_.flags & flag) != 0; };
    // A start of NULL means since ever.
    const Instant start = stored_.start.value_or(first_instant);
    Version version{.id = VersionId{start.time_since_epoch().count()},
                    .span = {grain.floor(start)},
                    .flagged = has(Flagged),
                    .stale = has(Stale),
                    .numbers = stored_.numbers,
                    .is_adopted = start <= log_.adopted_until};
    version.is_at_horizon = has(AtHorizon);
    version.is_settled = has(Settled);
    version.has_bad_day = has(BadDay);
    if (binding_.identity.is_numbered) {
        version.id = stored_.key ? std::optional(VersionId{*stored_.key}) : std::nullopt;
        version.is_adopted = stored_.key <= log_.own_keys_above;
        version.is_of_format_1 = stored_.key <= log_.last_format_1_key;
        version.looks_special = version.is_adopted && !binding_.definition.unknown_key &&
                                stored_.key >= lowest_special_looking_key && stored_.key <= 0;
    }
    for (const RoleField& each : roles_) {
        if (each.spec.is_flag()) {
            version.*each.spec.stored_flag = has(flag_of(each.role));
        }
    }
    if (!has(Open)) {
        const Instant end = stored_.end.value_or(midnight(9999, 12, 31));  // a number that is no date
        version.span.to = binding_.definition.has_inclusive_ends() ? grain.next(end) : grain.floor(end);
    }
    return version;
}

Sql MemberReader::memory_of_member() const {
    return sql::as(memory_of(binding_), "m") + " ON " +
           sql::all_of({are_equal(binding_.key.slots_in("m"), binding_.key.slots_in("r")), memory_is_valid(),
                        horizons_ ? horizons_->is_recalled() : Sql()});
}

Sql MemberReader::memory_is_valid() const {
    return sql::only_if(log_.fresh_start > 0, "m.scd_load >= " + Sql(log_.fresh_start));
}

void MemberReader::gather(SelectList columns, const Sql& from, const std::function<void(Member&)>& add,
                          const MemberConsumer& consume) {
    Member member;
    int64_t gathering = 0;
    const auto finish = [&] {
        if (binding_.is_flag_only()) {
            order_by_key(member.versions);
        }
        if (gathering != 0) {
            consume(gathering, member);
        }
        member.versions.clear();
        member.observed.clear();
        member.remembered.clear();
        member.formerly.clear();
        member.followed_labels = {};
        member.lanes = {};
    };
    session_.each(columns.add("r.scd_member", &member_number_), from, [&] {
        if (member_number_ != gathering) {
            finish();
            gathering = member_number_;
        }
        add(member);
    });
    finish();
}

void MemberReader::by_comparison(Recall recall, const MemberConsumer& consume) {
    SqlList differences;
    for (const Group group : compared_groups) {
        if (const auto inputs = source_.inputs_of(group); !inputs.empty()) {
            const auto is_same = [](const Input* input) {
                return sql::same(input->operand("t"), input->captured("r"));
            };
            differences.push_back(sql::choose(sql::all_of(inputs, is_same), 0, flag_for_differing(group)));
        }
    }
    int64_t kind = 0;
    std::optional<Instant> time;
    SelectList columns{{"r.scd_kind", &kind}, {"r.scd_time", &time}};
    for (const VersionColumn& column : version_columns(sql::sum_of(differences))) {
        columns.add(column.of_version, column.destination);
    }
    std::optional<int64_t> remembered_kind;
    std::optional<Instant> remembered_time;
    const bool recalls = recall == Recall::Memory;
    if (recalls) {
        columns.add("m.scd_kind", &remembered_kind).add("m.scd_time", &remembered_time);
    }
    // Only an open version needs the memory, and then comes once for each remembered row.
    const Sql from(
        R"(
            #scd_rows AS r
            LEFT JOIN {versions} AS t ON {is_same_member}
            {memory}
            ORDER BY r.scd_member{then})",
        {{"versions", binding_.versions()},
         {"is_same_member", are_equal(binding_.key.in("t"), binding_.key.slots_in("r"))},
         {"memory", sql::only_if(recalls, "LEFT JOIN " + memory_of_member() + " AND " + binding_.is_open("t"))},
         {"then", sql::only_if(recalls, ", " + sql::list({binding_.id_of("t"), memory_order}))}});
    const auto add = [&](Member& member) {
        if (member.observed.empty()) {
            member.observed.push_back({static_cast<EventKind>(kind), time});
            member.observed.back().values.fill({member_number_, 0});
        }
        if ((stored_.flags & Exists) == 0) {
            return;
        }
        Version next = version();
        for (const Group group : compared_groups) {
            next.values[group].label = stored_.flags & flag_for_differing(group);
        }
        const bool is_repeat = remembered_kind && !member.remembered.empty() && member.versions.back().id == next.id &&
                               member.versions.back().span == next.span;
        if (!is_repeat) {
            member.versions.push_back(next);
        }
        if (remembered_kind) {
            member.remembered.push_back({static_cast<EventKind>(*remembered_kind), remembered_time});
        }
    };
    gather(columns, from, add, consume);
}

int64_t MemberReader::add_versions(int64_t rows, const Sql& is_wanted) {
    const Sql place =
        !horizons_ ? Sql()
                   : sql::sum_of({sql::choose(horizons_->starts("="), AtHorizon, 0),
                                  sql::choose(sql::any_of({horizons_->starts("<"),
                                                           sql::subquery("h.scd_member > 0 AND " +
                                                                         binding_[ValidFrom]->in("t") + " IS NULL")}),
                                              Settled, 0)});
    sql::Settings columns{{"scd_row", rows + Sql(" + ROW_NUMBER() OVER (ORDER BY r.scd_member)")},
                          {"scd_member", "r.scd_member"},
                          {"scd_part", Part::Version}};
    for (const VersionColumn& column : version_columns(place)) {
        columns.push_back({column.in_captured_rows, column.of_version});
    }
    for (const Input* input : binding_.inputs()) {
        columns.push_back({input->slot, input->in("t")});
    }
    for (const PreviousField& field : binding_.previous) {
        columns.push_back({field.slot, field.in("t")});
    }
    return session_.execute(
        sql::insert_rows("#scd_rows", columns,
                         Sql(R"(
                             #scd_rows AS r
                                 {horizons}
                                 JOIN {versions} AS t ON {is_same_member}
                                 WHERE {is_wanted})",
                             {{"versions", binding_.versions()},
                              {"is_same_member", are_equal(binding_.key.in("t"), binding_.key.slots_in("r"))},
                              {"horizons", sql::only_if(horizons_.has_value(), Horizons::join())},
                              {"is_wanted", sql::all_of({is_first_row_of_member, is_wanted})}})));
}

int64_t MemberReader::add_remembered(int64_t rows) {
    sql::Settings columns{{"scd_row", rows + Sql(" + ROW_NUMBER() OVER (ORDER BY {order})", {{"order", memory_order}})},
                          {"scd_member", "r.scd_member"},
                          {"scd_part", Part::Remembered},
                          {"scd_kind", "m.scd_kind"},
                          {"scd_time", "m.scd_time"},
                          {"scd_load", "m.scd_load"}};
    for (const Input* input : remembered_inputs(binding_)) {
        columns.push_back({input->slot, side_column(*input, binding_.dialect).in("m")});
    }
    if (remembers_ends(binding_)) {
        columns.push_back({"scd_end", "m.scd_end"});
    }
    return session_.execute(
        sql::insert_rows("#scd_rows", columns,
                         sql::lines({"#scd_rows AS r", sql::only_if(horizons_.has_value(), Horizons::join()),
                                     "JOIN " + memory_of_member(), sql::where(is_first_row_of_member)})));
}

// Empty if the group has nothing to tell apart. A feed's untracked values are labelled too, since an event that differs
// only in them is a correction. Not so a value that does not come from the source's row, such as the run's id.
Sql MemberReader::label_of(Group group, Recall recall) const {
    std::vector<const Mapped*> inputs = source_.inputs_of(group);
    std::erase_if(inputs, [&](const Mapped* input) { return input->is_lane() || binding_.identity.is(*input); });
    if (group == Untracked) {
        std::erase_if(inputs, [&](const Mapped* input) {
            const auto is_read = [&](const TableColumn& column) { return mentions(input->value.sql, column.name); };
            return binding_.definition.is_snapshot() || std::ranges::none_of(source_.table.columns, is_read);
        });
    }
    return inputs.empty() ? Sql() : rank_of(inputs, recall == Recall::RowOfNulls);
}

int64_t MemberReader::add_stored_rows(int64_t captured_rows, Recall recall, bool has_versions) {
    int64_t rows = captured_rows;
    if (has_versions) {
        rows += add_versions(rows, sql::only_if(horizons_.has_value(), Horizons::reads_all_versions));
    }
    if (has_versions && horizons_) {
        rows += add_versions(rows, sql::all_of({Horizons::reads_later_versions, horizons_->starts(">=")}));
    }
    return rows + (recall == Recall::Memory ? add_remembered(rows) : 0);
}

void MemberReader::by_rank(Recall recall, const MemberConsumer& consume) {
    int64_t row = 0;
    int64_t part_code = 0;
    int64_t kind = 0;
    int64_t remembered_by = 0;
    PerGroup<int64_t> labels{};
    std::vector<int64_t> followed_labels(binding_.previous.size());
    SelectList columns{
        {"r.scd_row", &row}, {"r.scd_part", &part_code}, {"r.scd_kind", &kind}, {"r.scd_load", &remembered_by}};
    for (const VersionColumn& column : version_columns({})) {
        columns.add("r." + column.in_captured_rows, column.destination);
    }
    for (const Group group : all_groups) {
        if (const Sql label = label_of(group, recall); !label.empty()) {
            columns.add(label, &labels[group]);
        }
    }
    for (size_t at = 0; at < followed_labels.size(); ++at) {
        columns.add(rank_of({&source_[binding_.previous[at].of]}, true), &followed_labels[at]);
    }
    int64_t rank = 0;
    if (const std::vector<const Mapped*> sequence = source_.sequence(); !sequence.empty()) {
        columns.add(rank_of(sequence, false), &rank);
    }
    const std::vector<const Mapped*> lanes = source_.lanes();
    std::vector<int64_t> lane_labels(lanes.size());
    std::vector<int64_t> links(source_.parents.size());
    Sql from = "#scd_rows AS r";
    for (size_t at = 0, followed = 0; at < lanes.size(); ++at) {
        if (lanes[at]->is_link()) {
            const ParentLookup lookup = look_up(source_.parents[followed]);
            columns.add(lookup.label, &lane_labels[at]).add(lookup.link, &links[followed++]);
            from.add_line(lookup.joins);
        } else {
            columns.add(rank_of({lanes[at]}, true), &lane_labels[at]);
        }
    }

    const auto add = [&](Member& member) {
        const auto part = static_cast<Part>(part_code);
        if (part == Part::Unobserved) {
            return;
        }
        PerGroup<Values> values;
        for (const Group group : all_groups) {
            values[group] = {row, labels[group]};
        }
        if (!lanes.empty()) {
            add_lanes(member, policy_, values, lane_labels);
        }
        if (!followed_labels.empty()) {
            member.followed_labels[row] = followed_labels;
        }
        if (part == Part::Version) {
            member.versions.emplace_back(version()).values = values;
            member.versions.back().links = links;
            return;
        }
        auto& events = part == Part::Observed     ? member.observed
                       : part == Part::Remembered ? member.remembered
                                                  : member.formerly;
        Event& event =
            events.emplace_back(Event{static_cast<EventKind>(kind), stored_.start, values, {}, stored_.end, rank});
        for (const Group group : all_groups) {
            event.lacks[group] = part == Part::Remembered && remembered_by <= log_.outdated[group];
        }
    };
    gather(columns, from + " ORDER BY r.scd_member", add, [&](int64_t number, Member& member) {
        put_in_row_order(member.observed);
        put_in_row_order(member.remembered);
        if (recall == Recall::RowOfNulls) {
            member.remembered.emplace_back().values.fill(all_nulls);
        }
        consume(number, member);
    });
}

}  // namespace scd
