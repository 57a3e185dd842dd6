#include "scd_core/store/incidents.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "scd_core/sql/writes.hpp"
#include "scd_core/store/store_format.hpp"

namespace scd {
namespace {

// What follows a member's key in an error. Without it, Id = 2 would be found in Id = 23.
constexpr std::array after_a_key{";", ".", ",", " "};

Sql is_incident_of(const Registration& registration) { return "DimensionId = " + Sql(registration.id); }

Sql is_reject_of(const Registration& registration, const std::string& member) {
    return is_incident_of(registration) + " AND LOWER(Member) = LOWER(" + sql::value(member) + ")";
}

Sql names_member(const std::string& member) {
    return sql::any_of(sql::each(after_a_key, [&](const char* next) {
        return Sql("CHARINDEX(LOWER({member}), LOWER(ErrorText)) > 0", {{"member", sql::value(member + next)}});
    }));
}

int64_t rewrite_errors(Session& session, const Registration& registration, const Sql& text, const Sql& condition) {
    return session.execute(Sql(R"(
        UPDATE {failures}
        SET ErrorText = {text}
        WHERE {is_own} AND {condition})",
                               {{"failures", guarded("Failures", session.dialect())},
                                {"text", text},
                                {"is_own", is_incident_of(registration)},
                                {"condition", condition}}));
}

}  // namespace

void store_rejects(Session& session, const Registration& registration, int64_t load_id,
                   const std::vector<Reject>& rejects) {
    constexpr size_t rows_at_once = 200;
    for (size_t first = 0; first < rejects.size(); first += rows_at_once) {
        SqlList rows;
        for (size_t at = first; at < std::min(rejects.size(), first + rows_at_once); ++at) {
            const Reject& reject = rejects[at];
            rows.push_back(sql::subquery(
                sql::list({registration.id, load_id, at + 1, "SYSDATETIME()", sql::value(reject.member),
                           sql::value(reject.column.empty() ? Value() : reject.column),
                           reject.value ? sql::value(*reject.value) : "NULL", sql::value(reject.reason)})));
        }
        session.execute(Sql(R"(
            INSERT INTO {rejects} (DimensionId, LoadId, Place, RejectedAt, Member, ColumnName, SourceValue, Reason)
            VALUES {rows})",
                            {{"rejects", guarded("Rejects", session.dialect())}, {"rows", sql::list(rows)}}));
    }
}

void record_failure(Session& session, const std::string& procedure, const std::string& dimension, const Error& error) {
    const auto* refusal = dynamic_cast<const WarehouseError*>(&error);
    Session aside = session.impatient();
    const auto insert = [&] {
        const std::optional<Registration> registration = find_registration(aside, dimension);
        // A refused insert could end the caller's transaction.
        if (registration && registration->format == format_version &&
            may_use(aside, "Failures", registration->definition)) {
            trim_incidents(aside, *registration);
            aside.execute(
                sql::insert_row(guarded("Failures", aside.dialect()),
                                {{"DimensionId", registration->id},
                                 {"ProcedureName", sql::value("scd." + procedure)},
                                 {"FailedAt", "SYSDATETIME()"},
                                 {"LoginName", "SUSER_SNAME()"},
                                 {"RunID", "@RunID"},
                                 {"TaskID", "@TaskID"},
                                 {"ErrorText", sql::value(std::string(error.what()))},
                                 {"QuotesWarehouse", refusal != nullptr && refusal->number != error_with_values}}));
        }
        return Report();
    };
    try {
        const bool is_alone = aside.number("SELECT @@TRANCOUNT") == 0;
        aside.transact(/*commits=*/true, insert);
        // IMPLICIT_TRANSACTIONS leaves it open, and a caller that has just had an error would roll it back.
        if (is_alone && aside.number("SELECT @@TRANCOUNT") > 0) {
            aside.warehouse().run_in_session("COMMIT TRANSACTION");
        }
    } catch (const Error&) {
        // The gateway's log has the failure all the same.
    }
}

Report recording_failure(Session& session, const std::string& procedure, const std::string& dimension,
                         const std::function<Report()>& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (const std::string& failed = dimension.empty() ? session.part() : dimension;
            !failed.empty() && !ends_the_call(error)) {
            record_failure(session, procedure, failed, error);
        }
        throw;
    }
}

void trim_incidents(Session& session, const Registration& registration) {
    const auto trim = [&](const char* table, const char* time) {
        return Sql("DELETE FROM {table} WHERE {is_own} AND {time} < DATEADD(day, {days}, SYSDATETIME())",
                   {{"table", guarded(table, session.dialect())},
                    {"is_own", is_incident_of(registration)},
                    {"time", time},
                    {"days", -registration.definition.retention_days}});
    };
    session.execute(sql::statements({trim("Rejects", "RejectedAt"), trim("Failures", "FailedAt")}));
}

Incidents erase_incidents(Session& session, const Registration& registration, const std::string& member) {
    const Sql erased = "N'(erased)'";
    const Incidents found{session.execute("DELETE FROM " + guarded("Rejects", session.dialect()) + " WHERE " +
                                          is_reject_of(registration, member)),
                          rewrite_errors(session, registration, erased, names_member(member))};
    rewrite_errors(session, registration, erased, "QuotesWarehouse = 1");
    session.execute(Sql("UPDATE {rejects} SET Reason = {refused} WHERE {is_own} AND CHARINDEX({refused}, Reason) = 1",
                        {{"rejects", guarded("Rejects", session.dialect())},
                         {"refused", sql::value(refused_by_constraint)},
                         {"is_own", is_incident_of(registration)}}));
    return found;
}

Incidents rename_in_incidents(Session& session, const Registration& registration, const std::string& member,
                              const std::string& renamed) {
    Sql text = "ErrorText";
    for (const char* next : after_a_key) {
        text = sql::call("REPLACE", {text, sql::value(member + next), sql::value(renamed + next)});
    }
    return {session.execute(Sql("UPDATE {rejects} SET Member = {renamed} WHERE {is_its}",
                                {{"rejects", guarded("Rejects", session.dialect())},
                                 {"renamed", sql::value(renamed)},
                                 {"is_its", is_reject_of(registration, member)}})),
            rewrite_errors(session, registration, text, names_member(member))};
}

}  // namespace scd
