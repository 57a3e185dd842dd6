#include "scd_core/definition/roles.hpp"

namespace scd {
namespace {

bool is_yes_or_no(const SqlType& type) { return type.is_integer() || type.kind == TypeKind::Bit; }
bool is_date(const SqlType& type) { return type.has_date() || (is_whole_number(type) && type.kind >= TypeKind::Int); }
bool can_mark_current(const SqlType& type) { return is_yes_or_no(type) || type.is_text(); }

// In the order of Role.
constexpr RoleSpec specs[] = {
    {.parameter = "ValidFrom",
     .help = "The column where a version starts, of any date type or an integer as yyyymmdd.",
     .home = Home::Control,
     .fits = is_date,
     .fitting_types = "a date or an int",
     .plan_column = "scd_start",
     .on_unknown_member = "'19000101'"},
    {.parameter = "ValidTo",
     .help = "The column where a version ends.",
     .home = Home::Control,
     .fits = is_date,
     .fitting_types = "a date or an int"},
    {.parameter = "CurrentFlag",
     .help = "The column that marks the current version. Without it or the dates, no history is kept.",
     .home = Home::Control,
     .fits = can_mark_current,
     .fitting_types = "a bit, an integer or text"},
    {.parameter = "DeletedFlag",
     .help = "The column that marks a tombstone, with 1 or, if it is text, with True.",
     .home = Home::Either,
     .fits = can_mark_current,
     .fitting_types = "a bit, an integer or text",
     .plan_column = "scd_deleted",
     .on_unknown_member = "0",
     .stored_flag = &Version::tombstone,
     .planned_flag = &Edit::tombstone},
    {.parameter = "InferredFlag",
     .help = "The bit column that marks a member that scd.AssignFactKeys inferred.",
     .home = Home::Target,
     .fits = is_yes_or_no,
     .fitting_types = "a bit or an integer",
     .plan_column = "scd_inferred",
     .on_unknown_member = "0",
     .stored_flag = &Version::inferred,
     .planned_flag = &Edit::inferred},
    {.parameter = "VersionNumber",
     .help = "An integer column that numbers a member's versions from 1.",
     .home = Home::Either,
     .fits = is_whole_number,
     .fitting_types = "an integer",
     .plan_column = "scd_number",
     .on_unknown_member = "1"},
    {.parameter = "DurableKey",
     .help = "Type 7: an integer column that all versions of a member share.",
     .home = Home::Either,
     .fits = is_whole_number,
     .fitting_types = "an integer",
     .plan_column = "scd_durable",
     .on_unknown_member = "-1",
     .log_column = "LastDurableKey",
     .noun = "durable key",
     .missing_check = "missing_durable_keys"},
};
static_assert(std::size(specs) == all_roles.size());

}  // namespace

const RoleSpec& spec_of(Role role) { return specs[role]; }

bool is_whole_number(const SqlType& type) {
    return type.is_integer() || (type.kind == TypeKind::Decimal && type.scale == 0);
}

}  // namespace scd
