#include "scd_core/embedded/translation/server_facts.hpp"

#include <algorithm>
#include <map>

#include "scd_core/embedded/translation/cursor.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"
#include "scd_core/values/zones.hpp"

namespace scd::embedded {
namespace {

Expression whole(int64_t number, TypeKind kind = TypeKind::Int) { return constant(number, {kind}); }
Expression time_as(const Timestamp& time, const SqlType& type) { return constant(fit_time(time, type), type); }
Expression no_text() { return constant({}, nvarchar_type(128)); }

// Clients gate features on the version, so it is that of SQL Server 2022.
const std::map<std::string, Expression>& fixed_facts() {
    static const std::map<std::string, Expression> facts{
        {"@@VERSION",
         text_constant("scd-gateway embedded warehouse, answering as Microsoft SQL Server 2022 - 16.0.1000.6")},
        {"@@MICROSOFTVERSION", whole(0x100003E8)},
        {"@@SERVERNAME", text_constant("scd-gateway")},
        {"@@SERVICENAME", text_constant("MSSQLSERVER")},
        {"@@LANGUAGE", text_constant("us_english")},
        {"@@DATEFIRST", whole(7, TypeKind::TinyInt)},
        {"@@MAX_PRECISION", whole(38, TypeKind::TinyInt)},
        {"@@ERROR", whole(0)},  // a batch stops at its first error
        {"CURRENT_USER", text_constant("dbo")},
        {"SESSION_USER", text_constant("dbo")},
        {"USER", text_constant("dbo")},
        {"USER_NAME", text_constant("dbo")},
        {"SCHEMA_NAME", text_constant("dbo")},
        {"DB_ID", whole(5, TypeKind::SmallInt)},
        {"CONTEXT_INFO", constant({}, {TypeKind::Binary, 128})},
        {"COLLATIONNAME", text_constant(default_collation)},
        {"HAS_DBACCESS", whole(1)},
        {"HAS_PERMS_BY_NAME", whole(1)},
        {"IS_MEMBER", whole(1)},
        {"IS_SRVROLEMEMBER", whole(1)},
    };
    return facts;
}

// Those of SERVERPROPERTY, DATABASEPROPERTYEX and CONNECTIONPROPERTY. Any other is NULL.
const std::map<std::string, Expression>& properties() {
    static const std::map<std::string, Expression> properties{
        {"COLLATION", text_constant(default_collation)},
        {"EDITION", text_constant("scd-gateway embedded warehouse")},
        {"ENGINEEDITION", whole(2)},
        {"ISCLUSTERED", whole(0)},
        {"ISFULLTEXTINSTALLED", whole(0)},
        {"ISHADRENABLED", whole(0)},
        {"ISINTEGRATEDSECURITYONLY", whole(0)},
        {"ISSINGLEUSER", whole(0)},
        {"MACHINENAME", text_constant("scd-gateway")},
        {"NET_TRANSPORT", text_constant("TCP")},
        {"PRODUCTLEVEL", text_constant("RTM")},
        {"PRODUCTMAJORVERSION", text_constant("16")},
        {"PRODUCTVERSION", text_constant("16.0.1000.6")},
        {"SERVERNAME", text_constant("scd-gateway")},
        {"SQLCHARSET", whole(1, TypeKind::TinyInt)},
        {"STATUS", text_constant("ONLINE")},
        {"UPDATEABILITY", text_constant("READ_WRITE")},
    };
    return properties;
}

struct Call {
    const std::string& name;
    const Expressions& arguments;
    Batch& batch;

    [[nodiscard]] std::string text(size_t at) const {
        const std::optional<Value> given = at < arguments.size() ? arguments[at].constant : std::nullopt;
        if (!given) {
            unsupported("{} without a constant as argument {}", name, at + 1);
        }
        return to_text(*given);
    }
};

Expression property(const Call& call, size_t at) {
    const auto found = properties().find(to_upper(call.text(at)));
    return found == properties().end() ? no_text() : found->second;
}

Expression object_id(const Call& call) {
    const std::string name = call.text(0);
    const std::vector<sql::Token> tokens = sql::tokenize(name);
    const auto table = call.batch.session.catalog.find(Cursor(tokens).table_name());
    const bool found =
        table && (call.arguments.size() < 2 || same_name(trim(call.text(1)), table->has_query() ? "V" : "U"));
    return found ? whole(table->object_id) : constant({}, int_type);
}

Expression login(const Call& call) { return text_constant(call.batch.session.login.user); }
Expression local_now(const Call& /*unused*/) { return time_as(local_time_now(), datetime_type); }
Expression identity(const Call& call) {
    return converted(constant(call.batch.session.last_identity, bigint_type),
                     {.kind = TypeKind::Decimal, .precision = 38});
}
Expression number_option(const Call& call, const char* otherwise) {
    return converted(text_constant(call.batch.options.get(call.name.substr(2), otherwise)), int_type);
}

Expression option_bits(const Call& call) {
    struct Option {
        const char* name;
        int64_t bit;
        const char* at_login;
    };
    static constexpr Option options[] = {
        {"IMPLICIT_TRANSACTIONS", 2, "OFF"},
        {"ANSI_WARNINGS", 8, "ON"},
        {"ANSI_PADDING", 16, "ON"},
        {"ANSI_NULLS", 32, "ON"},
        {"ARITHABORT", 64, "ON"},
        {"QUOTED_IDENTIFIER", 256, "ON"},
        {"NOCOUNT", 512, "OFF"},
        {"ANSI_NULL_DFLT_ON", 1024, "ON"},
        {"CONCAT_NULL_YIELDS_NULL", 4096, "ON"},
        {"NUMERIC_ROUNDABORT", 8192, "OFF"},
        {"XACT_ABORT", 16384, "OFF"},
    };
    int64_t bits = 0;
    for (const Option& option : options) {
        bits |= call.batch.options.get(option.name, option.at_login) == "ON" ? option.bit : 0;
    }
    return whole(bits);
}

// clang-format off
constexpr std::pair<std::string_view, Expression (*)(const Call&)> live_facts[] = {
    {"GETDATE", local_now},
    {"CURRENT_TIMESTAMP", local_now},
    {"GETUTCDATE", [](const Call& /*unused*/) { return time_as({local_time_now().utc()}, datetime_type); }},
    {"SYSDATETIME", [](const Call& /*unused*/) { return time_as(local_time_now(), datetime2_type); }},
    {"SYSUTCDATETIME", [](const Call& /*unused*/) { return time_as({local_time_now().utc()}, datetime2_type); }},
    {"SYSDATETIMEOFFSET", [](const Call& /*unused*/) { return time_as(local_time_now(), datetimeoffset_type); }},
    {"SUSER_SNAME", login},
    {"SUSER_NAME", login},
    {"SYSTEM_USER", login},
    {"ORIGINAL_LOGIN", login},
    {"SCOPE_IDENTITY", identity},
    {"@@IDENTITY", identity},
    {"@@SPID", [](const Call& call) { return whole(call.batch.session.login.id, TypeKind::SmallInt); }},
    {"@@ROWCOUNT", [](const Call& call) { return whole(call.batch.session.row_count); }},
    {"ROWCOUNT_BIG", [](const Call& call) { return whole(call.batch.session.row_count, TypeKind::BigInt); }},
    {"@@TRANCOUNT", [](const Call& call) { return whole(call.batch.session.transactions.depth()); }},
    {"XACT_STATE", [](const Call& call) { return whole(std::min(call.batch.session.transactions.depth(), 1)); }},
    {"@@LOCK_TIMEOUT", [](const Call& call) { return number_option(call, "-1"); }},
    {"@@TEXTSIZE", [](const Call& call) { return number_option(call, "2147483647"); }},
    {"@@NESTLEVEL", [](const Call& call) { return whole(2 * int64_t{call.batch.nesting}); }},  // sp_executesql adds two
    {"@@OPTIONS", option_bits},
    {"CURRENT_TIMEZONE_ID", [](const Call& /*unused*/) { return text_constant(own_zone_name()); }},
    {"DB_NAME", [](const Call& call) { return text_constant(call.batch.session.catalog.database_name()); }},
    {"OBJECT_ID", object_id},
    {"MIN_ACTIVE_ROWVERSION", [](const Call& call) {
        return converted(whole(call.batch.session.catalog.next_rowversion(), TypeKind::BigInt), {TypeKind::Binary, 8});
    }},
    {"SCHEMA_ID", [](const Call& call) {
        const std::string name = text_constant(call.text(0)).sql;
        return Expression{"(SELECT rowid FROM _schemas WHERE name = " + name + ")", int_type};
    }},
    {"SERVERPROPERTY", [](const Call& call) { return property(call, 0); }},
    {"CONNECTIONPROPERTY", [](const Call& call) { return property(call, 0); }},
    {"DATABASEPROPERTYEX", [](const Call& call) { return property(call, 1); }},
    {"SESSIONPROPERTY", [](const Call& call) {
        return whole(call.batch.options.get(to_upper(call.text(0))) == "OFF" ? 0 : 1);
    }},
};

constexpr std::pair<std::string_view, std::string_view> system_views[] = {
    {"databases", "AS SELECT DB_NAME() AS name, CAST(DB_ID() AS int) AS database_id, CAST(0 AS tinyint) AS state, "
                  "N'ONLINE' AS state_desc, CAST(160 AS tinyint) AS compatibility_level, "
                  "SERVERPROPERTY('Collation') AS collation_name, CAST(0 AS bit) AS is_read_only"},
    {"dm_os_host_info", "AS SELECT N'Linux' AS host_platform, N'' AS host_distribution, N'' AS host_release, "
                        "N'' AS host_service_pack_level, NULL AS host_sku, 0 AS os_language_version"},
    {"dm_os_windows_info", "AS SELECT N'' AS windows_release"},
    {"syscharsets", "AS SELECT CAST(1 AS tinyint) AS id, N'iso_1' AS name"},
};
// clang-format on

struct Probe {
    std::string_view start;
    std::string_view mark;  // also somewhere in it
    std::string_view answer;
};

// In small letters, without spaces or comments.
constexpr Probe probes[] = {
    {"declare@editionsysname", "connectionprotocol",
     "SELECT 1 AS DatabaseEngineType, SERVERPROPERTY('EngineEdition') AS DatabaseEngineEdition, "
     "SERVERPROPERTY('ProductVersion') AS ProductVersion, @@MICROSOFTVERSION AS MicrosoftVersion, 0 AS IsFabricServer, "
     "SERVERPROPERTY('Collation') AS Collation; SELECT host_platform FROM sys.dm_os_host_info; "
     "SELECT N'TCP' AS ConnectionProtocol"},
    {"selectserverproperty('productlevel');", "protocol_version",
     "SELECT SERVERPROPERTY('ProductLevel'); SELECT N''; SELECT 1, 1946157060; SELECT 1"},
    {"select@@spid;", "protocol_version",
     "SELECT @@SPID; SELECT SERVERPROPERTY('ProductLevel'); SELECT N''; SELECT 1, 1946157060; SELECT 1"},
    {"if(@@microsoftversion", "smoenabled", "SELECT CAST(0 AS bit) AS AdminConnection, CAST(1 AS bit) AS SmoEnabled"},
    {"selectserverproperty('engineedition'),", "sxi_present",
     "SELECT SERVERPROPERTY('EngineEdition'), SERVERPROPERTY('ProductVersion'), SERVERPROPERTY('ProductLevel'), "
     "SERVERPROPERTY('Edition'), SERVERPROPERTY('MachineName'), SERVERPROPERTY('ServerName'), 0"},
    {"createtable#sver(", "as[server_urn]",
     "SELECT @@SERVERNAME AS Server_Name, N'Server[@Name=''' + @@SERVERNAME + N''']' AS Server_Urn, "
     "CAST(NULL AS int) AS Server_ServerType, 0 AS Server_IsContainedAuthentication, 16 AS VersionMajor, "
     "0 AS VersionMinor, 1000 AS BuildNumber, CAST(0 AS bit) AS IsSingleUser, SERVERPROPERTY('Edition') AS Edition, "
     "SERVERPROPERTY('EngineEdition') AS EngineEdition, CAST(0 AS bit) AS IsXTPSupported, "
     "SERVERPROPERTY('ProductVersion') AS VersionString, N'Linux' AS HostPlatform, CAST(0 AS bit) AS "
     "IsFullTextInstalled"},
    {"createtable#sver(", "as[processors]", "SELECT 1 AS Processors"},
    {"createtable#sver(", "as[physicalmemory]", "SELECT 0 AS PhysicalMemory"},
    {"use[", "authenticating_database_id", "SELECT 0"},
    {"exec", "sp_oledb_ro_usrname", "SELECT CAST('N' AS varchar(1)), USER_NAME()"},
};

}  // namespace

std::optional<Expression> server_fact(const std::string& name, const Expressions& arguments, Batch& batch) {
    for (const auto& [fact, answer] : live_facts) {
        if (fact == name) {
            return answer({name, arguments, batch});
        }
    }
    const auto fixed = fixed_facts().find(name);
    return fixed == fixed_facts().end() ? std::nullopt : std::optional(fixed->second);
}

std::string_view system_view(const TableName& name) {
    for (const auto& [view, query] : system_views) {
        if (same_name(name.schema, "sys") && same_name(name.name, view)) {
            return query;
        }
    }
    return "";
}

std::string_view probe_answer(sql::Tokens batch) {
    const std::string squeezed = to_lower(join(batch, "", &sql::Token::text));
    for (const Probe& probe : probes) {
        if (squeezed.starts_with(probe.start) && squeezed.contains(probe.mark)) {
            return probe.answer;
        }
    }
    return "";
}

}  // namespace scd::embedded
