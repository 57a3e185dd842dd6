// scd.ScriptDefinitions.
#include <algorithm>

#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct ScriptCall : Call {
    void declare(Parameters& parameters) { parameters.add("Dimension", dimension, "One dimension. By default, all."); }
};

constexpr size_t longest_piece = 1000;

std::vector<Column> script_columns() { return {{"line", nvarchar_type(4000)}}; }

// The text as constants to be joined. sqlcmd would act on a $( or a line of GO, even inside quotes.
std::vector<std::string> pieces_of(std::string_view text) {
    std::vector<std::string> pieces;
    size_t start = 0;
    const auto cut_at = [&](size_t end, size_t next) {
        if (end > start) {
            pieces.push_back(sql::quote_text(text.substr(start, end - start)));
        }
        start = next;
    };
    for (size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        const bool begins_character = (byte & 0xC0) != 0x80;
        if (byte < ' ') {
            cut_at(at, at + 1);
            pieces.push_back(fmt::format("NCHAR({})", byte));
        } else if ((byte == '(' && at > 0 && text[at - 1] == '$') ||
                   (at - start >= longest_piece && begins_character)) {
            cut_at(at, at);
        }
    }
    cut_at(text.size(), text.size());
    return pieces;
}

void write_definition(const Definition& definition, std::string& date_format, std::vector<Row>& lines) {
    std::vector<std::string> settings;
    for (const auto& [parameter, text] : definition.chosen_settings()) {
        const std::vector<std::string> pieces = pieces_of(text);
        settings.push_back(fmt::format("    @{} = {}", parameter, pieces.size() == 1 ? pieces[0] : "@" + parameter));
        if (pieces.size() > 1) {
            lines.push_back({fmt::format("DECLARE @{} nvarchar(max) = CAST(N'' AS nvarchar(max))", parameter)});
            for (const std::string& piece : pieces) {
                lines.push_back({"    + " + piece + (&piece == &pieces.back() ? ";" : "")});
            }
        }
    }
    // Whoever runs the script may have another.
    if (const std::string format = definition.date_format.empty() ? "mdy" : definition.date_format;
        format != std::exchange(date_format, format)) {
        lines.push_back({fmt::format("SET DATEFORMAT {};", format)});
    }
    lines.push_back({fmt::format("EXEC scd.DefineDimension {},", sql::quote_text(definition.name))});
    for (const std::string& setting : settings) {
        lines.push_back({setting + (&setting == &settings.back() ? ";" : ",")});
    }
    lines.push_back({"GO"});
}

Report script_definitions(Session& session, const ScriptCall& call) {
    std::vector<Registration> dimensions = chosen_registrations(session, call.dimension);
    std::ranges::sort(dimensions, {}, &Registration::id);
    ResultSet script{script_columns()};
    std::string date_format;
    for (const Registration& registration : parents_first(dimensions)) {
        write_definition(registration.definition, date_format, script.rows);
    }
    return {.results = {script}};
}

}  // namespace

CoreProcedure script_definitions_procedure() {
    return declare_procedure("ScriptDefinitions",
                             "Prints the calls that make the definitions again, in load order, a line a row.",
                             script_definitions, script_columns());
}

}  // namespace scd
