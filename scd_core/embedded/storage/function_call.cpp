#include "scd_core/embedded/storage/function_call.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <exception>
#include <unordered_map>
#include <utility>

#include "scd_core/embedded/storage/extensions.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/sql/lexer.hpp"

namespace scd::embedded {
namespace {

// An exception cannot pass through SQLite, so it waits here.
thread_local std::exception_ptr function_error;

std::string_view text_of(sqlite3_value* value) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
    return {text, static_cast<size_t>(sqlite3_value_bytes(value))};
}

void give(sqlite3_context* context, const Value& result) {
    if (const auto* whole = std::get_if<int64_t>(&result)) {
        sqlite3_result_int64(context, *whole);
    } else if (const auto* real = std::get_if<double>(&result)) {
        sqlite3_result_double(context, *real);
    } else if (const auto* bytes = std::get_if<Bytes>(&result)) {
        sqlite3_result_blob64(context, bytes->empty() ? static_cast<const void*>("") : bytes->data(), bytes->size(),
                              SQLITE_TRANSIENT);
    } else if (!is_null(result)) {
        const std::string text = to_text(result);
        sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    }
}

template <typename Work>
void guarded(sqlite3_context* context, const Work& work) {
    try {
        work();
    } catch (...) {
        function_error = std::current_exception();
        sqlite3_result_error(context, "", 0);
    }
}

void call_scalar(sqlite3_context* context, int count, sqlite3_value** arguments) {
    const FunctionCall call{context, {arguments, static_cast<size_t>(count)}};
    if (std::none_of(arguments, arguments + count,
                     [](auto* each) { return sqlite3_value_type(each) == SQLITE_NULL; })) {
        guarded(context, [&] { give(context, static_cast<ScalarFunction*>(sqlite3_user_data(context))->run(call)); });
    }
}

// SQLite zeroes an aggregate's state, and aligns it to eight bytes only.
struct [[gnu::packed]] Total {
    __int128_t units;
    int scale;
    int64_t count;
};

template <typename State>
State& state_of(sqlite3_context* context) {
    return *static_cast<State*>(sqlite3_aggregate_context(context, sizeof(State)));
}

template <int sign>
void add_to_total(sqlite3_context* context, int /*unused*/, sqlite3_value** arguments) {
    guarded(context, [&] {
        if (const Value value = stored_value(arguments[0]); !is_null(value)) {
            auto& total = state_of<Total>(context);
            const Exact sum = Exact{total.units, total.scale} + (sign > 0 ? exact_of(value) : -exact_of(value));
            total = {sum.units, sum.scale, total.count + sign};
        }
    });
}

void give_total(sqlite3_context* context) {
    const Total total = state_of<Total>(context);
    give(context, total.count == 0 ? Value() : Exact{total.units, total.scale}.text());
}

struct OnlyValue {
    sqlite3_value* kept;
};

// SQLite would take the first of a subquery's rows.
void keep_only_value(sqlite3_context* context, int /*unused*/, sqlite3_value** arguments) {
    guarded(context, [&] {
        auto& kept = state_of<OnlyValue>(context).kept;
        if (kept != nullptr) {
            reject(512, "Subquery returned more than 1 value.");
        }
        kept = sqlite3_value_dup(arguments[0]);
    });
}

void give_only_value(sqlite3_context* context) {
    if (auto* kept = state_of<OnlyValue>(context).kept) {
        sqlite3_result_value(context, kept);
        sqlite3_value_free(kept);
    }
}

void next_value(sqlite3_context* context, int /*unused*/, sqlite3_value** /*unused*/) {
    guarded(context, [&] {
        auto& identity = *static_cast<Sequence*>(sqlite3_user_data(context));
        sqlite3_result_int64(context, identity.next);
        if (__builtin_add_overflow(identity.next, identity.step, &identity.next)) {
            reject(8115, "Arithmetic overflow error converting IDENTITY to bigint.");
        }
    });
}

}  // namespace

Value FunctionCall::value(size_t at) const { return stored_value(arguments[at]); }
std::string_view FunctionCall::text(size_t at) const { return text_of(arguments[at]); }
int64_t FunctionCall::integer(size_t at) const { return sqlite3_value_int64(arguments[at]); }
double FunctionCall::real(size_t at) const { return sqlite3_value_double(arguments[at]); }
Timestamp FunctionCall::time(size_t at) const { return read_stored_time(text(at)); }

SqlType FunctionCall::type(size_t at) const {
    // sqlite3_get_auxdata() searches all of a statement's calls, which is slow in a wide one.
    thread_local std::unordered_map<std::string, SqlType> known;
    const std::string name(text(at));
    const auto found = known.find(name);
    return found != known.end() ? found->second : known.emplace(name, sql::parse_type(name)).first->second;
}

Value stored_value(sqlite3_value* value) {
    switch (sqlite3_value_type(value)) {
        case SQLITE_INTEGER:
            return int64_t{sqlite3_value_int64(value)};
        case SQLITE_FLOAT:
            return sqlite3_value_double(value);
        case SQLITE_TEXT:
            return std::string(text_of(value));
        case SQLITE_BLOB: {
            const auto* bytes = static_cast<const uint8_t*>(sqlite3_value_blob(value));
            return Bytes(bytes, bytes + sqlite3_value_bytes(value));
        }
        default:
            return {};
    }
}

void rethrow_function_error() {
    if (function_error) {
        std::rethrow_exception(std::exchange(function_error, nullptr));
    }
}

void install_sequence(sqlite3* db, const char* function, Sequence& sequence) {
    sqlite3_create_function(db, function, 0, SQLITE_UTF8, &sequence, next_value, nullptr, nullptr);
}

void install_functions(sqlite3* db) {
    for (const ScalarFunction& function : scalar_functions()) {
        sqlite3_create_function(db, function.name, -1,
                                SQLITE_UTF8 | (function.deterministic ? SQLITE_DETERMINISTIC : 0),
                                const_cast<ScalarFunction*>(&function), call_scalar, nullptr, nullptr);
    }
    sqlite3_create_function(db, "only_value", 1, SQLITE_UTF8, nullptr, nullptr, keep_only_value, give_only_value);
    sqlite3_create_window_function(db, "exact_sum", 1, SQLITE_UTF8, nullptr, add_to_total<1>, give_total, give_total,
                                   add_to_total<-1>, nullptr);
}

}  // namespace scd::embedded
