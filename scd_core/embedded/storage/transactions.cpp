#include "scd_core/embedded/storage/transactions.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "scd_core/embedded/value_rules.hpp"

namespace scd::embedded {
namespace {

// Which of this process's sessions holds each file's write lock.
std::mutex holders_mutex;
std::map<std::string, const std::string*> holders;

std::string holder_of(const std::string& path) {
    const std::scoped_lock guard(holders_mutex);
    return holders.contains(path) ? *holders.at(path) : "a session of another process";
}

}  // namespace

Transactions::Transactions(Database& database, std::string path, std::string holder)
    : database_(database), path_(std::move(path)), holder_(std::move(holder)) {}

Transactions::~Transactions() { rollback(); }

void Transactions::set_locked(bool locked) {
    const std::scoped_lock guard(holders_mutex);
    if (locked) {
        holders[path_] = &holder_;
    } else if (holders.contains(path_) && holders.at(path_) == &holder_) {
        holders.erase(path_);
    }
    locked_ = locked;
}

void Transactions::begin(const std::string& name) {
    name_ = depth() == 0 ? name : name_;
    ++depth_;
}

void Transactions::commit() {
    if (depth() == 0) {
        reject(3902, "The COMMIT TRANSACTION request has no corresponding BEGIN TRANSACTION.");
    }
    if (depth_ == 1 && locked_) {
        database_.run("COMMIT");
        set_locked(false);
    }
    if (--depth_ == 0) {
        savepoints_.clear();
    }
}

void Transactions::rollback() noexcept {
    database_.insist("ROLLBACK");
    set_locked(false);
    depth_ = 0;
    savepoints_.clear();
}

void Transactions::save(const std::string& name) {
    if (depth() == 0) {
        reject(628, "Cannot issue SAVE TRANSACTION when there is no active transaction.");
    }
    if (locked_) {
        database_.run(fmt::format("SAVEPOINT s{}", savepoints_.size()));
    }
    savepoints_.push_back(name);
}

bool Transactions::has_savepoint(const std::string& name) const { return std::ranges::contains(savepoints_, name); }

size_t Transactions::find_savepoint(const std::string& name) const {
    for (size_t at = savepoints_.size(); at-- > 0;) {
        if (savepoints_[at] == name) {
            return at;
        }
    }
    reject(6401, "Cannot roll back {}. No transaction or savepoint of that name was found.", name);
}

void Transactions::rollback_to(const std::string& name) {
    if (name == name_ && !has_savepoint(name)) {
        rollback();
        return;
    }
    savepoints_.resize(find_savepoint(name) + 1);
    if (locked_) {
        database_.insist(fmt::format("ROLLBACK TO s{}", savepoints_.size() - 1));
    }
}

void Transactions::release(const std::string& name) {
    savepoints_.resize(find_savepoint(name));
    if (locked_) {
        database_.insist(fmt::format("RELEASE s{}", savepoints_.size()));
    }
}

void Transactions::take_write_lock() {
    if (locked_) {
        return;
    }
    try {
        database_.run("BEGIN IMMEDIATE");
    } catch (const WarehouseError& error) {
        if (error.number != lock_timeout) {
            throw;
        }
        reject(lock_timeout,
               "Timed out after {:g} seconds waiting for the warehouse's write lock, which is held by {}.",
               std::chrono::duration<double>(database_.patience).count(), holder_of(path_));
    }
    set_locked(true);
    for (size_t at = 0; at < savepoints_.size(); ++at) {
        database_.insist(fmt::format("SAVEPOINT s{}", at));
    }
}

void Transactions::atomically(bool temporary, const std::function<void()>& work) {
    const bool alone = depth() == 0;
    if (!alone || !temporary) {
        take_write_lock();
    }
    try {
        database_.run("SAVEPOINT statement");
        work();
        database_.run(alone ? "COMMIT" : "RELEASE statement");
    } catch (...) {
        database_.insist(alone ? "ROLLBACK" : "ROLLBACK TO statement; RELEASE statement");
        set_locked(locked_ && !alone);
        throw;
    }
    set_locked(locked_ && !alone);
}

}  // namespace scd::embedded
