#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace scd::tds {

// The bytes that all connections together may hold in requests and unread replies. Safe on any thread.
class MemoryBudget {
public:
    explicit MemoryBudget(size_t limit = SIZE_MAX) : limit_(limit) {}

    [[nodiscard]] bool is_spent() const { return used_ > limit_; }
    [[nodiscard]] size_t used() const { return used_; }

    // One connection's part, given back when it ends.
    class Share {
    public:
        explicit Share(MemoryBudget& budget) : budget_(budget) {}
        ~Share() { set(0); }
        Share(const Share&) = delete;
        Share& operator=(const Share&) = delete;

        void set(size_t bytes) { budget_.used_ += bytes - std::exchange(bytes_, bytes); }

    private:
        MemoryBudget& budget_;
        size_t bytes_ = 0;
    };

private:
    size_t limit_;
    std::atomic<size_t> used_ = 0;
};

}  // namespace scd::tds
