#include "tds_gateway/program/embedded_backend.hpp"

#include <algorithm>

#include "tds_gateway/tds/values.hpp"

namespace scd::program {
namespace {

using namespace router;

uint16_t command_of(StatementKind kind) {
    switch (kind) {
        case StatementKind::Select:
            return tds::command::select;
        case StatementKind::Insert:
            return tds::command::insert;
        case StatementKind::Update:
            return tds::command::update;
        case StatementKind::Delete:
            return tds::command::remove;
        default:
            return 0;
    }
}

std::vector<Variable> fitted(Variables variables) {
    std::vector<Variable> typed(variables.begin(), variables.end());
    for (Variable& variable : typed) {
        if (variable.type.kind == TypeKind::Unknown && !is_null(variable.value)) {
            fail("The embedded warehouse does not support the type of {}.", variable.name);
        }
        variable.type = variable.type.kind == TypeKind::Unknown ? nvarchar_type() : variable.type;
        variable.value = tds::fit(variable.value, variable.type);
    }
    return typed;
}

}  // namespace

// Shows the caller all but the result set that holds the fragment's outputs.
class EmbeddedBackend::Listener final : public BatchListener {
public:
    Listener(EmbeddedBackend& backend, Fragment& fragment, tds::Reply* reply)
        : backend_(backend), fragment_(fragment), reply_(reply) {}

    void columns(const std::vector<Column>& columns) override {
        capturing_ = !fragment_.outputs.empty() && columns.size() == fragment_.outputs.size() + 1 &&
                     columns[0].name == outputs_marker;
        if (capturing_) {
            execution = Execution::DescribedOnly;
        } else if (reply_ != nullptr) {
            reply_->columns(columns);
        }
    }

    void row(const Row& row) override {
        if (capturing_) {
            execution = Execution::Ran;
            for (size_t at = 0; at < fragment_.outputs.size(); ++at) {
                fragment_.outputs[at].value = row[at + 1];
            }
        } else if (reply_ != nullptr) {
            reply_->row(row);
        }
    }

    void message(std::string_view text) override {
        if (reply_ != nullptr) {
            reply_->error({std::string(text), 0, 0});
        }
    }

    void transaction(TransactionChange change) override {
        backend_.ending_ = change == TransactionChange::Committed ? tds::Change::Committed : tds::Change::RolledBack;
        if (reply_ != nullptr) {
            backend_.announce(change == TransactionChange::Began, *reply_);
        }
    }

    void done(StatementKind kind, std::optional<int64_t> rows) override {
        if (!std::exchange(capturing_, false) && reply_ != nullptr) {
            reply_->statement_done(command_of(kind), rows);
        }
    }

    Execution execution = Execution::NotRun;

private:
    EmbeddedBackend& backend_;
    Fragment& fragment_;
    tds::Reply* reply_;
    bool capturing_ = false;
};

void EmbeddedBackend::begin_request(const tds::Request& request) {
    stop_ = request.stop.get_token();
    warehouse_->watch(stop_);
}

void EmbeddedBackend::announce_transaction(tds::Reply& reply) { announce(warehouse_->in_transaction(), reply); }

void EmbeddedBackend::announce(bool in_transaction, tds::Reply& reply) {
    const uint64_t now = !in_transaction ? 0 : announced_ != 0 ? announced_ : ++transactions_;
    reply.transaction_changed(announced_, now, std::exchange(ending_, tds::Change::RolledBack));
    announced_ = now;
}

void EmbeddedBackend::reset(uint8_t reset_bits, tds::Reply& reply) {
    if (reset_bits == tds::packet_status::reset_keeping_transaction && warehouse_->in_transaction()) {
        return;
    }
    warehouse_->watch({});
    warehouse_->reset();
    warehouse_->watch(stop_);
    announce_transaction(reply);
}

Execution EmbeddedBackend::run(Fragment& fragment, tds::Reply* reply) {
    std::vector<Variable> variables = fitted(fragment.inputs);
    const std::string sql = fragment.outputs.empty() ? fragment.sql : fragment.sql + "\n;" + select_outputs(fragment);
    Listener listener(*this, fragment, reply);
    warehouse_->watch(reply != nullptr ? stop_ : std::stop_token());
    fragment.scoped ? warehouse_->run_scoped_batch(sql, variables, listener)
                    : warehouse_->run_batch(sql, variables, listener);
    warehouse_->watch(stop_);
    if (listener.execution == Execution::NotRun) {  // RETURN has skipped the statement that reads the outputs
        for (Variable& output : fragment.outputs) {
            const auto assigned = std::ranges::find(variables, output.name, &Variable::name);
            output.value = assigned == variables.end() ? output.value : assigned->value;
        }
    }
    return listener.execution;
}

std::vector<Column> EmbeddedBackend::describe(const std::string& sql, Variables variables) {
    return warehouse_->describe_batch(sql, fitted(variables));
}

void EmbeddedBackend::load(const tds::BulkLoad& rows, tds::Reply& reply) {
    Fragment no_outputs;
    Listener listener(*this, no_outputs, &reply);
    warehouse_->load_bulk(std::bind_front(&tds::BulkLoad::read, &rows), listener);
}

void EmbeddedBackend::pass(const tds::Rpc& /*rpc*/, tds::Reply& /*reply*/) {
    throw std::logic_error("The embedded warehouse relays nothing.");
}

}  // namespace scd::program
