#include "scd_core/pipeline/parents.hpp"

#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/capture.hpp"
#include "scd_core/pipeline/spans.hpp"
#include "scd_core/pipeline/ticks.hpp"
#include "scd_core/sql/writes.hpp"
#include "scd_core/store/registry.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

Sql table_of(const Parent& parent) { return "#scd_" + parent.link.slot; }

// The parent's business key, as a row that has the references under their slots names it.
struct NamedKey {
    SqlList values;
    Sql is_given;
    Sql fits;  // a key that had to be cut is not that member's
};

NamedKey key_named_by(const Parent& parent, const std::function<sql::Operand(const Input&)>& reference) {
    NamedKey key;
    SqlList given;
    SqlList fitting;
    for (size_t at = 0; at < parent.references.size(); ++at) {
        const Input& column = parent.binding.key.columns[at];
        const sql::Operand prepared =
            sql::prepare(reference(parent.references[at]), column.type, parent.binding.definition.date_order);
        const sql::Conversion conversion = sql::convert_key(prepared, column, parent.binding.dialect);
        key.values.push_back(conversion.stored.sql);
        given.push_back(prepared.sql);
        fitting.push_back(sql::only_if(!conversion.fails.empty(), sql::is_not(conversion.fails)));
    }
    key.is_given = are_not_null(given);
    key.fits = Sql::join(fitting, "", "AND ");
    return key;
}

NamedKey key_of_captured_row(const Parent& parent) {
    return key_named_by(parent, [](const Input& reference) { return reference.captured("r"); });
}

Sql link_in(const Parent& parent, const Sql& value) {
    return value + sql::collate(parent.binding.identity.column.collation);
}

bool keeps_utc(const Binding& binding) {
    return binding.definition.has_zoned_source || binding[ValidFrom]->type.kind == TypeKind::DateTimeOffset ||
           same_name(binding.definition.clock, "UTC");
}

void check_parent(const Binding& child, const Parent& parent) {
    const Binding& binding = parent.binding;
    const std::string& name = binding.definition.name;
    const SqlType& key = binding.identity.column.type;
    if (!binding.identity.exists()) {
        fail("{} has no @SurrogateKey for {} to hold.", name, parent.link.shown);
    }
    if (is_whole_number(key) ? !is_whole_number(parent.link.type) : !sql::holds_all(parent.link.type, key)) {
        fail("{} is {}, and the surrogate key of {} is {}.", parent.link.shown, type_name(parent.link.type), name,
             type_name(key));
    }
    const auto is_it = [&](const Followed& each) { return same_name(each.column, parent.link.name); };
    if (!binding.key.is_matched_by(std::ranges::find_if(*child.definition.follows, is_it)->business_key)) {
        fail("Give {}(...) one source column for each of {}, in that order.", name,
             join(binding.key, ", ", &Input::shown));
    }
    if (binding.is_flag_only()) {
        fail("{} has no @ValidFrom to tell when each of its versions was in effect.", name);
    }
    if (binding[ValidFrom] && child[ValidFrom] &&
        (keeps_utc(binding) != keeps_utc(child) ||
         (!keeps_utc(child) && binding.definition.clock != child.definition.clock))) {
        fail("{} keeps its times in another zone. Give both dimensions the same @Clock, such as 'UTC'.", name);
    }
}

// Whose ends are exclusive, and NULL while open.
Sql exclusive_end_of(const Binding& binding) {
    const Sql end = binding.plain_time(ValidTo, "t");
    return sql::choose(binding.is_open("t"), "NULL",
                       binding.definition.has_inclusive_ends() ? next_tick(binding.grain, end) : end);
}

int64_t add_members(Session& session, const Binding& binding, const Sql& versions, int64_t rows) {
    const BusinessKey& key = binding.key;
    return session.execute(Sql(R"(
        INSERT INTO #scd_rows (scd_row, scd_member, scd_part, {slots})
        SELECT {rows} + ROW_NUMBER() OVER (ORDER BY {slots}), {rows} + ROW_NUMBER() OVER (ORDER BY {slots}), {part}, {slots}
        FROM (SELECT DISTINCT {key}
            FROM {versions}
                AND {has_key}) AS members
        WHERE NOT EXISTS (SELECT 1 FROM #scd_rows AS r WHERE {is_captured}))",
                               {{"slots", key.slots()},
                                {"rows", rows},
                                {"part", Part::Unobserved},
                                {"key", key.as_slots(key.in("t"))},
                                {"versions", versions},
                                {"has_key", are_not_null(key.in("t"))},
                                {"is_captured", are_equal(key.slots_in("r"), key.slots_in("members"))}}));
}

// The versions that point at a member whose number in #scd_rows is above `above`.
Sql versions_below(const Binding& binding, const Parent& parent, int64_t above) {
    return Sql(R"(
        #scd_rows AS r
        JOIN {versions} AS o ON {is_same_member}
        JOIN {versions} AS t ON {link} = {key}
        WHERE {is_first_row} AND r.scd_row > {above})",
               {{"versions", binding.versions()},
                {"is_same_member", are_equal(binding.key.in("o"), binding.key.slots_in("r"))},
                {"link", parent.link.in("t")},
                {"key", binding.identity.in("o")},
                {"is_first_row", is_first_row_of_member},
                {"above", above}});
}

// A query for the business keys of the parent's members that the captured rows name, or that are being planned.
Sql wanted_members(const Parent& parent) {
    const Binding& binding = parent.binding;
    const BusinessKey& key = binding.key;
    const NamedKey named = key_of_captured_row(parent);
    return sql::lines({select(key.as_slots(named.values), "#scd_rows AS r")
                           .add_line(sql::where(sql::all_of({named.is_given, named.fits}))),
                       Sql("SELECT {key} FROM #scd_rows AS r JOIN {versions} AS t ON {id} = {link}",
                           {{"key", sql::list(key.in("t"))},
                            {"versions", binding.versions()},
                            {"id", binding.identity.in("t")},
                            {"link", link_in(parent, parent.link.slot_in("r"))}}),
                       sql::only_if(parent.is_own_dimension,
                                    select(key.slots(), "#scd_rows").add_line("WHERE scd_row <= scd_member"))},
                      "UNION");
}

void copy_versions(Session& session, const Parent& parent) {
    const Binding& binding = parent.binding;
    const BusinessKey& key = binding.key;
    const SqlType time = binding.dialect.finest_time();
    session.create_temporary(
        table_of(parent),
        sql::list({"scd_row bigint NULL, scd_label bigint NULL", sql::declaration("scd_key", binding.identity.column),
                   "scd_start " + time + " NULL, scd_withdrawn int NULL, scd_member bigint NULL",
                   key.slot_declarations()}));
    const Sql stored(R"(
        SELECT {id} AS scd_key, {start} AS scd_start, {withdrawn} AS scd_withdrawn, CAST(NULL AS bigint) AS scd_member,
            {key}
        FROM (
            {wanted}) AS wanted
        JOIN {versions} AS t ON {is_wanted}
        WHERE {id} IS NOT NULL)",
                     {{"id", binding.identity.in("t")},
                      {"start", binding.plain_time(ValidFrom, "t")},
                      {"withdrawn", sql::choose(lasts_no_time(binding, "t"), 1, 0)},
                      {"key", key.as_slots(key.in("t"))},
                      {"wanted", wanted_members(parent)},
                      {"versions", binding.versions()},
                      {"is_wanted", are_equal(key.in("t"), key.slots_in("wanted"))}});
    // A member with nothing but a delete is no parent.
    const Sql planned(R"(
        SELECT NULL, NULL, NULL, r.scd_member, {key}
        FROM #scd_rows AS r
        WHERE {is_first_row} AND r.scd_member IN (
            SELECT scd_member FROM #scd_rows WHERE scd_part = {version} OR (scd_part = {observed} AND scd_kind = 0)))",
                      {{"key", sql::list(key.slots_in("r"))},
                       {"is_first_row", is_first_row_of_member},
                       {"version", Part::Version},
                       {"observed", Part::Observed}});
    session.execute(Sql(R"(
        INSERT INTO {table}
        SELECT ROW_NUMBER() OVER (ORDER BY {slots}), RANK() OVER (ORDER BY {slots}), v.*
        FROM (
            {rows}) AS v)",
                        {{"table", table_of(parent)},
                         {"slots", key.slots()},
                         {"rows", sql::lines({stored, sql::only_if(parent.is_own_dimension, planned)}, "UNION ALL")}}));
}

Parents read_timelines(Session& session, const Parent& parent, const Grain& grain) {
    Parents parents{.is_own_dimension = parent.is_own_dimension};
    int64_t row = 0;
    int64_t label = 0;
    int64_t key = 0;
    bool is_withdrawn = false;
    std::optional<Instant> start;
    std::optional<int64_t> member;
    SelectList columns{{"scd_row", &row},
                       {"scd_label", &label},
                       {"scd_start", &start},
                       {"scd_withdrawn", &is_withdrawn},
                       {"scd_member", &member}};
    if (parent.is_own_dimension) {
        columns.add("CAST(scd_key AS bigint)", &key);
    }
    session.each(columns, table_of(parent) + " ORDER BY scd_start", [&] {
        if (member) {
            parents.label_of_member[*member] = label;
            return;
        }
        if (parent.is_own_dimension) {
            parents.link_of_row[VersionId{key}] = row;
        }
        if (!is_withdrawn) {
            // Of the versions that start in one of our ticks, the last holds.
            const Instant tick = grain.floor(parent.binding.grain.floor(start.value_or(first_instant)));
            std::vector<Parents::Start>& timeline = parents.timelines[label];
            (!timeline.empty() && timeline.back().tick == tick ? timeline.back() : timeline.emplace_back()) = {tick,
                                                                                                               row};
        }
    });
    return parents;
}

}  // namespace

void bind_parents(Session& session, const Binding& binding, Source& source) {
    Problems problems;
    for (const Mapped& link : source.attributes()) {
        if (!link.is_link()) {
            continue;
        }
        problems.guard(binding.definition.follows.parameter, [&] {
            const bool is_own = same_name(link.follows, binding.definition.name);
            Parent parent{
                link,
                {},
                is_own ? binding : bind_visible(session, require_registration(session, link.follows).definition),
                is_own};
            std::ranges::copy_if(binding.extras, std::back_inserter(parent.references),
                                 [&](const Input& extra) { return extra.finds == link.name; });
            check_parent(binding, parent);
            source.parents.push_back(std::move(parent));
        });
    }
    problems.throw_if_any();
    if (!source.parents.empty()) {
        use_date_format(session, binding.definition);
    }
}

Sql holds_same_parent(const Reading& reading, const Mapped& link) {
    const Parent& parent =
        *std::ranges::find(reading.source.parents, link.name, [](const Parent& each) { return each.link.name; });
    const NamedKey named =
        key_named_by(parent, [&](const Input& reference) { return reading.prepared(reading.source[reference]); });
    const Sql names_none =
        sql::all_of({sql::is_not(named.is_given), sql::only_if(!link.is_sparse, link.in("t") + " IS NULL")});
    return sql::any_of(
        {sql::subquery(names_none),
         sql::subquery(sql::all_of({are_equal(parent.binding.key.in(link.slot), named.values), named.fits}))});
}

Sql join_parents(const Source& source) {
    return sql::lines(sql::each(source.parents, [](const Parent& parent) {
        const Sql& alias = parent.link.slot;
        return Sql("LEFT JOIN {versions} AS {alias} ON {key} = {link}",
                   {{"versions", parent.binding.versions()},
                    {"alias", alias},
                    {"key", parent.binding.identity.in(alias)},
                    {"link", link_in(parent, parent.link.in("t"))}});
    }));
}

Sql misaligned_versions(const Binding& binding, const Parent& parent) {
    const Binding& theirs = parent.binding;
    const Sql start = theirs.plain_time(ValidFrom, "t");
    const Sql own_end = exclusive_end_of(binding);
    const Sql reigns(R"(
        SELECT {key} AS scd_key, 0 AS scd_withdrawn, {start} AS scd_start,
            {place} AS scd_place,
            {next_start} AS scd_next_start
        FROM {versions} AS t
        WHERE {lasts}
        UNION ALL
        SELECT {key}, 1, NULL, NULL, NULL
        FROM {versions} AS t
        WHERE {lasts_no_time})",
                     {{"key", theirs.identity.in("t")},
                      {"start", start},
                      {"place", theirs.along_member("ROW_NUMBER()")},
                      {"next_start", theirs.along_member(sql::call("LEAD", {start}))},
                      {"versions", theirs.versions()},
                      {"lasts", sql::is_not(lasts_no_time(theirs, "t"))},
                      {"lasts_no_time", lasts_no_time(theirs, "t")}});
    return Sql(R"(
        {versions} AS t
        JOIN (
            {reigns}) AS reign ON reign.scd_key = {link}
        WHERE {is_misaligned})",
               {{"versions", versions_in_effect(binding)},
                {"reigns", reigns},
                {"link", link_in(parent, parent.link.in("t"))},
                {"is_misaligned",
                 sql::all_of({binding.is_real("t"),
                              sql::any_of({"reign.scd_withdrawn = 1",
                                           sql::subquery("reign.scd_place > 1 AND reign.scd_start >= " +
                                                         next_tick(binding.grain, binding.plain_time(ValidFrom, "t"))),
                                           "reign.scd_next_start < COALESCE(" + own_end + ", " +
                                               sql::cast(last_instant, binding.dialect.finest_time()) + ")"})})}});
}

int64_t add_unobserved_members(Session& session, const Reading& reading, int64_t captured_rows) {
    const Binding& binding = reading.binding;
    int64_t rows = captured_rows;
    for (const Parent& parent : reading.source.parents) {
        rows += add_members(session, binding, misaligned_versions(binding, parent), rows);
        if (binding.definition.is_feed()) {
            // Its memory may name a parent that has arrived since.
            const Sql is_unknown = parent.link.in("t") + " = " + parent.binding.identity.unknown_key();
            rows += add_members(session, binding, versions_where(binding, is_unknown), rows);
        }
    }
    // One round for each level of the hierarchy.
    for (int64_t reached = 0; reached < rows;) {
        const int64_t above = std::exchange(reached, rows);
        for (const Parent& parent : reading.source.parents) {
            rows += parent.is_own_dimension
                        ? add_members(session, binding, versions_below(binding, parent, above), rows)
                        : 0;
        }
    }
    return rows - captured_rows;
}

std::vector<Parents> read_parents(Session& session, const Reading& reading) {
    std::vector<Parents> all;
    for (const Parent& parent : reading.source.parents) {
        copy_versions(session, parent);
        all.push_back(read_timelines(session, parent, reading.binding.grain));
    }
    return all;
}

void forget_parents(Session& session, const Reading& reading) {
    for (const Parent& parent : reading.source.parents) {
        session.drop_temporary(table_of(parent));
    }
}

// A source row names its parent by business key, and a version by surrogate key.
ParentLookup look_up(const Parent& parent) {
    const Sql named = parent.link.slot + "_named";
    const Sql held = parent.link.slot + "_held";
    const Sql link = parent.link.slot_in("r");
    const NamedKey key = key_of_captured_row(parent);
    const auto or_unknown = [](const Sql& value) { return sql::call("COALESCE", {value, unknown_parent}); };
    const auto by_link = [&](const Sql& column) {
        return sql::choose(link + " IS NULL", no_parent, or_unknown(held + column));
    };
    return {Sql(R"(
                LEFT JOIN {table} AS {named} ON {is_named}
                LEFT JOIN {table} AS {held} ON {held}.scd_key = {link})",
                {{"table", table_of(parent)},
                 {"named", named},
                 {"held", held},
                 {"link", link_in(parent, link)},
                 {"is_named", sql::all_of({are_equal(parent.binding.key.slots_in(named), key.values), key.fits,
                                           named + ".scd_row <= " + named + ".scd_label"})}}),
            sql::choose(key.is_given, or_unknown(named + ".scd_label"), by_link(".scd_label")), by_link(".scd_row")};
}

Sql link_column(const Parent& parent) { return "scd_" + parent.link.slot; }

// A link to a row that is yet to be inserted gets a stand-in, which a foreign key must accept.
LinkedKey linked_key(const Parent& parent) {
    const Sql link = "p." + link_column(parent);
    const Sql& alias = parent.link.slot;
    const Identity& identity = parent.binding.identity;
    return {Sql("LEFT JOIN {table} AS {alias} ON {alias}.scd_row = {link}",
                {{"table", table_of(parent)}, {"alias", alias}, {"link", link}}),
            sql::choose(link + (parent.link.nullable ? " = " : " <= ") + unknown_parent,
                        sql::cast(identity.unknown_key(), identity.column.type), alias + ".scd_key")};
}

void require_unknown_member(Session& session, const Parent& parent) {
    const Binding& binding = parent.binding;
    const Identity& identity = binding.identity;
    if (session.exists(sql::as(binding.target.name, "t") + " WHERE " + identity.in("t") + " = " +
                       identity.unknown_key())) {
        return;
    }
    fail(
        "The source names members that {0} does not have, and {0} has no unknown member for {1} to point at. Load {0} "
        "first, or add one: EXEC scd.LoadUnknownMember '{0}'.",
        binding.definition.name, parent.link.shown);
}

}  // namespace scd
