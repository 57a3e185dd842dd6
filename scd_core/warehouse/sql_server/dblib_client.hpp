#pragma once

#include <memory>

#include "scd_core/warehouse/sql_server/sql_server_warehouse.hpp"

namespace scd {

struct DbLibSession;

// A db-lib connection that reports by exception, can be cancelled, and never exits the process.
class DbLibClient {
public:
    explicit DbLibClient(const SqlServerLogin& login);
    ~DbLibClient();
    DbLibClient(const DbLibClient&) = delete;
    DbLibClient& operator=(const DbLibClient&) = delete;

    // Returns the token that was watched before.
    std::stop_token watch(std::stop_token stop);

    // Runs a batch to its end, passing on the rows and columns of every result set.
    void run(const std::string& batch, const RowConsumer& consume = {}, std::vector<Column>* columns = nullptr);
    void bulk_insert(const std::string& table, std::span<const Column> columns, const RowProducer& produce);

private:
    std::unique_ptr<DbLibSession> session_;
};

}  // namespace scd
