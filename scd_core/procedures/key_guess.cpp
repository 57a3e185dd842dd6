#include "scd_core/procedures/key_guess.hpp"

#include <algorithm>
#include <tuple>

#include "scd_core/definition/conventions.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// From the weakest.
enum class Evidence { None, Name, SourceIndex, Index, DeclaredName };

const char* in_words(Evidence evidence) {
    constexpr std::array words{"guess: its values alone chain the versions together",
                               "guess: from its name and its values", "the source has a unique index on it",
                               "an index on the table starts with it", "from its name"};
    return words.at(static_cast<size_t>(evidence));
}

struct Candidate {
    std::vector<Field> columns;
    Evidence evidence = Evidence::None;
    int64_t joints = 0;  // versions that start where another of the same key ends
    bool names_table = false;
};

bool can_identify(const TableColumn& column) {
    const SqlType& type = column.type;
    return is_whole_number(type) || (type.is_text() && type.has_length()) || type.kind == TypeKind::UniqueIdentifier;
}

class KeyFinder {
public:
    KeyFinder(Session& session, Binding binding, const std::vector<TableColumn>& unclaimed, const Table* source)
        : session_(session), binding_(std::move(binding)), unclaimed_(unclaimed), source_(source) {}

    KeyGuess guess() {
        add_indexes();
        std::vector<Field> named;
        for (const TableColumn& column : unclaimed_) {
            const bool is_declared =
                is_named_like(column, {"alternatekey", "naturalkey", "businesskey", "bk$", "nk$"}) &&
                !is_named_like(column, {"parent"});
            const bool is_named = is_named_like(column, {"id$", "code$", "number$", "no$", "key$", "sku"});
            if (can_identify(column)) {
                candidates_.push_back({{{column}},
                                       is_declared ? Evidence::DeclaredName
                                       : is_named  ? Evidence::Name
                                                   : Evidence::None});
            }
            if (can_identify(column) && is_named) {
                named.push_back({column});
            }
        }
        const auto declared = std::ranges::find(candidates_, Evidence::DeclaredName, &Candidate::evidence);
        const KeyGuess fallback =
            declared == candidates_.end()
                ? KeyGuess()
                : KeyGuess{declared->columns, "guess: from its name, but the current rows repeat it"};
        if (KeyGuess found = best(); !found.columns.empty()) {
            return found;
        }
        constexpr size_t most_to_pair = 6;
        for (size_t first = 0; first < std::min(named.size(), most_to_pair); ++first) {
            for (size_t second = first + 1; second < std::min(named.size(), most_to_pair); ++second) {
                candidates_.push_back({{named[first], named[second]}, Evidence::Name});
            }
        }
        return fallback.columns.empty() ? best() : fallback;
    }

private:
    void add_index(const std::vector<std::string>& names, Evidence evidence) {
        Candidate candidate{{}, evidence};
        for (const std::string& name : names) {
            const auto column =
                std::ranges::find_if(unclaimed_, [&](const auto& each) { return same_name(each.name, name); });
            if (column == unclaimed_.end()) {
                return;
            }
            candidate.columns.push_back({*column});
        }
        if (!names.empty()) {
            candidates_.push_back(std::move(candidate));
        }
    }

    // Any column may have an index. That of a key is unique, or goes on with the dates or the flag.
    void add_indexes() {
        const auto is_role = [&](const std::string& name) {
            return std::ranges::any_of(binding_.role_fields(),
                                       [&](const RoleField& each) { return each.field.name == name; });
        };
        for (const Index& index : session_.warehouse().indexes(binding_.target)) {
            const auto role = std::ranges::find_if(index.columns, is_role);
            if (index.is_unique || role != index.columns.end()) {
                add_index({index.columns.begin(), role}, Evidence::Index);
            }
        }
        for (const Index& index : source_ != nullptr ? session_.warehouse().indexes(*source_) : std::vector<Index>()) {
            if (index.is_unique) {
                add_index(index.columns, Evidence::SourceIndex);
            }
        }
    }

    bool repeats(const Sql& rows, const SqlList& key) {
        return session_.exists(sql::lines({rows, "GROUP BY " + sql::list(key) + " HAVING COUNT(*) > 1"}));
    }

    bool repeats_in_source(const std::vector<Field>& columns) {
        SqlList key;
        for (const Field& column : columns) {
            const TableColumn* found = source_ != nullptr ? source_->find(column.name) : nullptr;
            if (found == nullptr || !can_identify(*found)) {
                return false;
            }
            key.push_back(sql::name(found->name));
        }
        return repeats(source_->name, key);
    }

    bool holds_up(Candidate& candidate) {
        binding_.key = as_business_key(candidate.columns);
        const SqlList key = binding_.key.in("t");
        const bool is_weak = candidate.evidence <= Evidence::Name;
        if (repeats(versions_where(binding_,
                                   sql::all_of({binding_.is_open("t"), binding_.is_real("t"), are_not_null(key)})),
                    key) ||
            (is_weak && (has_versions(session_, binding_, sql::is_not(are_not_null(key))) ||
                         repeats_in_source(candidate.columns)))) {
            return false;
        }
        if (binding_[ValidFrom]) {
            const Joints joints = count_joints(session_, binding_);
            candidate.joints =
                std::max({joints.equal, joints.one_tick_apart, joints.one_second_apart, joints.one_day_apart});
            // dbt leaves a tombstone open when its member returns.
            if (is_weak && joints.overlapping > 0 && !binding_[DeletedFlag]) {
                return false;
            }
        } else if (binding_.is_flag_only()) {
            candidate.joints =
                session_.count(versions_where(binding_, "NOT " + sql::subquery(has_highest_key(binding_))));
        }
        const std::string table = plain_letters(binding_.target.name.name);
        const std::string name = plain_letters(candidate.columns[0].name);
        candidate.names_table = name == "id" || name.contains(table.substr(table.starts_with("dim") ? 3 : 0));
        return candidate.evidence != Evidence::None || candidate.joints > 0;
    }

    // A column that merely happens to be unique, as a city may, chains fewer versions than the key does.
    KeyGuess best() {
        std::vector<Candidate> sound;
        for (Candidate& candidate : std::exchange(candidates_, {})) {
            if (holds_up(candidate)) {
                sound.push_back(std::move(candidate));
            }
        }
        const auto merit = [](const Candidate& each) {
            return std::tuple(each.evidence > Evidence::Name, each.joints, each.evidence, each.names_table);
        };
        std::ranges::stable_sort(sound, std::greater(), merit);
        if (sound.empty() || (sound[0].evidence == Evidence::None && sound.size() > 1)) {
            return {};
        }
        return {sound[0].columns, in_words(sound[0].evidence)};
    }

    Session& session_;
    Binding binding_;
    const std::vector<TableColumn>& unclaimed_;
    const Table* source_;
    std::vector<Candidate> candidates_;
};

}  // namespace

bool is_named_like(const TableColumn& column, std::initializer_list<std::string_view> parts) {
    const std::string name = plain_letters(column.name) + "$";
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.contains(part); });
}

KeyGuess guess_business_key(Session& session, Binding binding, const std::vector<TableColumn>& unclaimed,
                            const Table* source) {
    return KeyFinder(session, std::move(binding), unclaimed, source).guess();
}

BusinessKey as_business_key(const std::vector<Field>& columns) {
    BusinessKey key;
    for (const Field& column : columns) {
        key.columns.push_back({column, sql::numbered("k", key.size() + 1), true});
    }
    return key;
}

}  // namespace scd
