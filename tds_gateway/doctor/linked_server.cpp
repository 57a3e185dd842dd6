#include "tds_gateway/doctor/linked_server.hpp"

#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"
#include "tds_gateway/doctor/certificate.hpp"
#include "tds_gateway/transport/address.hpp"

namespace scd::doctor {

std::vector<LinkedServer> find_linked_servers(Warehouse& warehouse) {
    std::vector<LinkedServer> servers;
    warehouse.query(
        "SELECT name, COALESCE(data_source, N''), COALESCE(provider_string, N''), is_rpc_out_enabled, "
        "is_remote_proc_transaction_promotion_enabled, COALESCE(query_timeout, 0), "
        "(SELECT COUNT(*) FROM sys.linked_logins AS l WHERE l.server_id = s.server_id AND l.local_principal_id = 0 "
        "AND l.uses_self_credential = 0) "
        "FROM sys.servers AS s WHERE name LIKE N'SCD[_]GATEWAY%' AND catalog = DB_NAME()",
        {}, [&](const Row& row) {
            const auto is_set = [&](size_t at) { return row[at] != Value(int64_t{0}); };
            servers.push_back({to_text(row[0]), to_text(row[1]), to_text(row[2]), is_set(3), is_set(4),
                               std::get<int64_t>(row[5]), is_set(6)});
        });
    return servers;
}

Findings review(const LinkedServer& server, const std::string& certificate_file) {
    constexpr int64_t hour = 3600;
    const std::string name = sql::quote_text(server.name);
    const std::string options = replace_all(to_lower(server.provider_string), " ", "");
    Findings findings;
    const auto note = [&](bool found, Verdict verdict, std::string_view problem, const std::string& cure) {
        if (found) {
            findings.push_back({verdict, fmt::format("The linked server {} {}. {}", server.name, problem, cure)});
        }
    };
    const auto option = [&](std::string_view setting, std::string_view value) {
        return fmt::format("Run: EXEC sp_serveroption {}, '{}', '{}'", name, setting, value);
    };
    note(!server.rpc_out, Verdict::Failure, "cannot call procedures", option("rpc out", "true"));
    note(server.promotes_transactions, Verdict::Failure, "asks for distributed transactions",
         option("remote proc transaction promotion", "false"));
    note(server.query_timeout < hour, Verdict::Warning, "may cut a long load short", option("query timeout", "86400"));
    note(server.maps_every_login, Verdict::Warning, "lends one remote login to every caller",
         "Run: EXEC sp_droplinkedsrvlogin " + name + ", NULL");
    const auto has = [&](std::string_view setting) { return (";" + options).contains(setting); };
    note(!options.empty() && !has(";userid="), Verdict::Failure,
         "has no User ID in its provider string, so all but sysadmins get error 7416",
         "Run install.sql again with its settings.");
    note(!options.empty() && !has(";encrypt=yes") && !has(";encrypt=mandatory") && !has(";encrypt=strict"),
         Verdict::Warning, "does not ask for encryption", "Run install.sql again with its settings.");
    if (options.empty()) {
        note(true, Verdict::Warning, "shows no encryption settings to this login",
             "To check them, run doctor as one with ALTER ANY LINKED SERVER.");
    } else if (has(";trustservercertificate=yes")) {
        note(true, Verdict::Warning, "trusts any certificate", "Run install.sql with @TrustAnyCertificate = 0.");
    } else if (!certificate_file.empty()) {
        const std::string host = transport::parse_address(server.data_source, 1433).host;
        note(!certificate_covers(certificate_file, host), Verdict::Failure, "calls the gateway " + host,
             "Give the gateway a certificate for that name.");
    }
    return findings;
}

}  // namespace scd::doctor
