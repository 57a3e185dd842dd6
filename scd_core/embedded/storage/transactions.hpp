#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "scd_core/embedded/storage/database.hpp"

namespace scd::embedded {

// One session's transaction. SQLite's own begins only at the first write, so until then each statement reads the
// latest committed rows, as under READ COMMITTED; from then on the session holds the file's one write lock.
class Transactions {
public:
    // `holder` is how other sessions' errors name this one.
    Transactions(Database& database, std::string path, std::string holder);
    ~Transactions();
    Transactions(const Transactions&) = delete;
    Transactions& operator=(const Transactions&) = delete;

    [[nodiscard]] int depth() const { return depth_; }  // @@TRANCOUNT
    // Whether SQLite has given the transaction up, as it does when a write is cancelled. Only rollback() may follow.
    [[nodiscard]] bool is_lost() const { return locked_ && !database_.in_transaction(); }
    void begin(const std::string& name = "");
    void commit();
    void rollback() noexcept;
    void save(const std::string& name);
    // Rolls back to the savepoint, or all of the transaction of that name.
    void rollback_to(const std::string& name);
    void release(const std::string& name);
    [[nodiscard]] bool has_savepoint(const std::string& name) const;
    // Opens or closes inner levels of a transaction that has begun.
    void set_depth(int depth) { depth_ = depth; }

    void take_write_lock();
    // All of `work` takes effect or none does. Outside a transaction, temporary tables need no lock.
    void atomically(bool temporary, const std::function<void()>& work);

private:
    void set_locked(bool locked);
    [[nodiscard]] size_t find_savepoint(const std::string& name) const;

    Database& database_;
    std::string path_;
    std::string holder_;
    std::string name_;
    int depth_ = 0;
    bool locked_ = false;
    std::vector<std::string> savepoints_;  // SQLite knows each by its position
};

}  // namespace scd::embedded
