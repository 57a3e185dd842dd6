#include "tds_gateway/catalog/help_topics.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "scd_core/definition/roles.hpp"

namespace scd::catalog {
namespace {

// Other column roles go with ValidFrom. Any other parameter is a procedure's own, and comes first.
constexpr std::pair<const char*, std::string_view> topics[] = {
    {"Keys", " SurrogateKey BusinessKey UnknownKey Follows "},
    {"Columns",
     " Type2 Type1 Ignore Map Computed Untracked Type0 Type0Changes Type1Current Type3 Type6 SchemaChanges "},
    {"Versions", " ValidFrom EndDate OpenEnd Grain FirstValidFrom FlagValues "},
    {"Source rows", " SourceKind ChangeTime EndTime Sequence KeepWhenNull Watermark Compare DateOrder Clock LagDays "},
    {"Deletes", " Deletes DeletedFlag DeleteWhen DeleteScope "},
    {"Other tables", " ControlTable CurrentTable "},
    {"Guards",
     " MaxRejects MaxDeletePercent MaxChangePercent AllowMassDelete AllowMassChange AllowFuture RowFilters Confirm "},
    {"Jobs", " AfterLoad Noun DropIn RunID TaskID JournalLoads RetentionDays "},
    {"Running", " Execute PreviewRows ShowSql LockTimeoutSeconds "},
};

constexpr std::pair<std::string_view, const char*> examples[] = {
    {"CreateDimension", "'Shop', @Source = 'dbo.StageShop', @BusinessKey = 'ShopID', @Type1 = 'Name'"},
    {"DefineDimension",
     "'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.StageShop', @SurrogateKey = 'ShopKey', @BusinessKey = 'ShopID', "
     "@Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @CurrentFlag = 'IsCurrent', "
     "@DurableKey = 'Shop'"},
    {"AlterDimension", "'Shop', @Deletes = 'CLOSE'"},
    {"LoadDimension", "'Shop', @Execute = 'N'"},
    {"LoadAll", "@OnError = 'CONTINUE'"},
    {"LoadDimDate", "'dbo.DimDate', @From = '2026-01-01', @To = '2026-12-31'"},
    {"LoadUnknownMember", "'Shop'"},
    {"BackfillAttribute", "'Shop', @Columns = 'City', @Source = 'dbo.ShopMoves', @ChangeTime = 'MovedOn'"},
    {"AssignFactKeys",
     "'Shop', @Fact = 'dbo.Sales', @FactKey = 'ShopKey', @FactBusinessKey = 'ShopID', @FactTime = 'SoldAt'"},
    {"CheckDimension", "'Shop', @FailOnViolation = 'Y'"},
    {"RepairDimension", "'Shop', @Execute = 'Y'"},
    {"UndoLoad", "'Shop', @Execute = 'N'"},
    {"EraseMember", "'Shop', @Key = '1', @Values = 'Name = ''Erased'''"},
    {"RenameMember", "'Shop', @Key = '1', @To = '101'"},
    {"MergeMembers", "'Shop', @Key = '2', @Into = '101'"},
    {"SuggestDefinition", "@Target = 'dbo.DimShop', @Source = 'dbo.StageShop'"},
    {"ShowDimensions", "'Shop'"},
    {"ScriptDefinitions", "'Shop'"},
    {"ShowLoads", "'Shop', @Top = 5"},
    {"ShowRejects", "'Shop'"},
    {"ShowFailures", "'Shop'"},
    {"ShowHistory", "'Shop', @Key = '101'"},
    {"DropDimension", "'Shop', @Execute = 'N'"},
    {"ScriptWrappers", "'Shop'"},
    {"Help", "'LoadShop'"},
};

}  // namespace

std::pair<size_t, const char*> topic_of(std::string_view parameter) {
    const std::string word = fmt::format(" {} ", parameter);
    for (size_t at = 0; at < std::size(topics); ++at) {
        if (topics[at].second.contains(word)) {
            return {at + 1, topics[at].first};
        }
    }
    const bool is_role =
        std::ranges::any_of(all_roles, [&](Role role) { return spec_of(role).parameter == parameter; });
    return is_role ? topic_of("ValidFrom") : std::pair<size_t, const char*>(0, "Main");
}

std::string example_of(const std::string& procedure) {
    const auto* found = std::ranges::find(examples, procedure, [](const auto& each) { return each.first; });
    return fmt::format("EXEC scd.{}{};", procedure,
                       found == std::end(examples) ? "" : std::string(" ") + found->second);
}

}  // namespace scd::catalog
