#include "scd_core/warehouse/sql_server/dblib_client.hpp"

#include <exception>
#include <mutex>

#include "scd_core/values/error.hpp"
#include "scd_core/warehouse/sql_server/dblib_settings.hpp"
#include "scd_core/warehouse/sql_server/dblib_values.hpp"

namespace scd {

struct DbLibSession {
    std::unique_ptr<DBPROCESS, decltype(&dbclose)> process{nullptr, dbclose};
    std::stop_token stop;
    std::optional<WarehouseError> first_error;
    // Why the connection may be lost. That is logged, so it is never a statement's error, which may quote a value.
    std::string link_error;

    void note(int number, const char* text, bool concerns_link) {
        const std::string words = text != nullptr ? text : "unknown error";
        if (!first_error) {
            first_error.emplace(number, words);
        }
        if (concerns_link && link_error.empty()) {
            link_error = words;
        }
    }

    // Throws whatever has gone wrong since the last check.
    void check(bool succeeded = true) {
        const auto error = std::exchange(first_error, std::nullopt);
        const std::string cause = std::exchange(link_error, "");
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        if (DBDEAD(process.get()) != 0) {
            throw ConnectionLost(
                fmt::format("The connection to the warehouse was lost{}.", cause.empty() ? "" : " (" + cause + ")"));
        }
        if (error) {
            throw WarehouseError(*error);
        }
        if (!succeeded) {
            fail("FreeTDS reported a failure without a cause.");
        }
    }
};

namespace {

constexpr int packet_size = 32000;
constexpr int fatal_severity = 20;

// db-lib's handlers are process-wide, and run on the thread that is using the connection.
thread_local DbLibSession* active = nullptr;

int on_message(DBPROCESS* /*process*/, DBINT number, int /*state*/, int severity, char* text, char* /*server*/,
               char* /*procedure*/, int /*line*/) {
    if (severity > 10 && active != nullptr) {
        active->note(number, text, severity >= fatal_severity);
    }
    return 0;
}

int on_error(DBPROCESS* /*process*/, int /*severity*/, int number, int /*os_error*/, char* text, char* /*os_text*/) {
    if (number == SYBETIME && active != nullptr && active->stop.stop_requested()) {
        return INT_TIMEOUT;  // sends an attention and keeps the connection; for any other error it would exit
    }
    if (number != SYBESMSG && active != nullptr) {
        active->note(number, text, true);
    }
    return INT_CANCEL;
}

int is_interrupted(void* /*process*/) { return active != nullptr && active->stop.stop_requested() ? TRUE : FALSE; }
int on_interrupt(void* /*process*/) { return INT_CANCEL; }

class Activation {
public:
    explicit Activation(DbLibSession& session) { active = &session; }
    ~Activation() { active = nullptr; }
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;
};

// Under SET STATISTICS XML or PROFILE, as SSMS leaves them, a plan follows each statement as a result set.
bool is_query_plan(DBPROCESS* process) {
    const auto name = [&](int column) { return std::string_view(dbcolname(process, column)); };
    return name(1) == "Microsoft SQL Server 2005 XML Showplan" ||
           (dbnumcols(process) > 3 && name(1) == "Rows" && name(2) == "Executes" && name(3) == "StmtText");
}

void start_library() {
    if (dbinit() == FAIL) {
        fail("FreeTDS could not start.");
    }
    dberrhandle(on_error);
    dbmsghandle(on_message);
    dbsetmaxprocs(65536);
}

}  // namespace

DbLibClient::DbLibClient(const SqlServerLogin& login) : session_(std::make_unique<DbLibSession>()) {
    static std::once_flag started;
    std::call_once(started, start_library);
    const Activation activation(*session_);
    const std::unique_ptr<LOGINREC, decltype(&dbloginfree)> record(dblogin(), dbloginfree);
    DBSETLUSER(record.get(), login.user.c_str());
    DBSETLPWD(record.get(), login.password.c_str());
    DBSETLDBNAME(record.get(), login.database.c_str());
    DBSETLAPP(record.get(), "scd-gateway");
    DBSETLCHARSET(record.get(), "UTF-8");
    DBSETLPACKET(record.get(), packet_size);
    DBSETLVERSION(record.get(), DBVERSION_74);
    BCP_SETL(record.get(), TRUE);
    {
        // Opening reads FreeTDS's configuration and resolves names, which is not safe on two threads at once.
        static std::mutex opening;
        const std::lock_guard lock(opening);
        session_->process.reset(dbopen(record.get(), dblib::describe_server(login.host, login.port)));
    }
    session_->check();
    dbsetinterrupt(session_->process.get(), is_interrupted, on_interrupt);
}

DbLibClient::~DbLibClient() = default;

std::stop_token DbLibClient::watch(std::stop_token stop) { return std::exchange(session_->stop, std::move(stop)); }

void DbLibClient::run(const std::string& batch, const RowConsumer& consume, std::vector<Column>* columns) {
    const Activation activation(*session_);
    DBPROCESS* process = session_->process.get();
    session_->check();
    bool succeeded = dbcmd(process, batch.c_str()) == SUCCEED && dbsqlexec(process) == SUCCEED;
    std::exception_ptr refusal;
    Row row;
    const auto interrupted = [&] { return session_->stop.stop_requested() || DBDEAD(process) != 0; };
    // The reply is read to its end even after a failure: an attention could end the caller's transaction.
    for (RETCODE result = 0; !interrupted() && (result = dbresults(process)) != NO_MORE_RESULTS;) {
        succeeded = succeeded && result == SUCCEED;
        const int width = result == SUCCEED ? dbnumcols(process) : 0;
        if (width == 0) {
            continue;
        }
        if (is_query_plan(process)) {
            dbcanquery(process);
            continue;
        }
        row.resize(static_cast<size_t>(width));
        for (int column = 1; columns != nullptr && column <= width; ++column) {
            columns->push_back(dblib::read_column(process, column));
        }
        while (!session_->stop.stop_requested() && dbnextrow(process) == REG_ROW) {
            try {
                for (int column = 1; consume && !refusal && column <= width; ++column) {
                    row[static_cast<size_t>(column - 1)] = dblib::read_value(process, column);
                }
                if (consume && !refusal) {
                    consume(row);
                }
            } catch (...) {
                refusal = std::current_exception();
            }
        }
    }
    if (session_->stop.stop_requested()) {
        const std::stop_token requested = watch({});
        dbcancel(process);
        watch(requested);
    }
    session_->check(succeeded);
    if (refusal) {
        std::rethrow_exception(refusal);
    }
}

void DbLibClient::bulk_insert(const std::string& table, std::span<const Column> columns, const RowProducer& produce) {
    const Activation activation(*session_);
    DBPROCESS* process = session_->process.get();
    session_->check();
    session_->check(bcp_init(process, table.c_str(), nullptr, nullptr, DB_IN) == SUCCEED);
    std::vector<dblib::BulkCell> cells(columns.size());
    Row row(columns.size());
    DBINT sent = 0;
    bool succeeded = true;
    std::exception_ptr refusal;
    // An attention in mid-stream would leave the rest to arrive as a bulk load that nothing awaits.
    const std::stop_token watched = watch({});
    try {
        for (size_t i = 0; i < cells.size(); ++i) {
            cells[i].bind(process, static_cast<int>(i + 1), columns[i].type);
        }
        for (; succeeded && !watched.stop_requested() && produce(row); ++sent) {
            for (size_t i = 0; i < cells.size(); ++i) {
                cells[i].set(row[i]);
            }
            succeeded = bcp_sendrow(process) == SUCCEED;
        }
    } catch (...) {
        refusal = std::current_exception();
    }
    // The stream must be ended whatever happened, or the connection could carry nothing else.
    int64_t stored = bcp_done(process);
    watch(watched);
    session_->check(succeeded);
    if (refusal) {
        std::rethrow_exception(refusal);
    }
    if (stored != sent) {  // under SET NOCOUNT or STATISTICS XML, the reply lacks the count
        run("SELECT COUNT_BIG(*) FROM " + table, [&](const Row& count) { stored = std::get<int64_t>(count[0]); });
    }
    if (stored != sent) {
        fail("The warehouse stored {} of the {} rows that were copied to {}.", stored, sent, table);
    }
}

}  // namespace scd
