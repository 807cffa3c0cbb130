#include "world/view/load_queue.h"

#include <algorithm>
#include <utility>

#include "terrabake/error.h"

namespace terrabake {

LoadQueue::~LoadQueue() {
    {
        const std::lock_guard lock(mutex_);
        is_closing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void LoadQueue::request(std::vector<Request> requests) {
    const std::lock_guard lock(mutex_);
    waiting_.clear();
    for (Request& request : requests) {
        if (std::ranges::count(started_, request.tile.key) == 0) waiting_.push_back(std::move(request));
    }
    if (waiting_.empty()) return;
    while (std::ssize(threads_) < std::max(thread_count_, 1)) threads_.emplace_back([this] { work(); });
    has_work_.notify_all();
}

std::vector<LoadQueue::Arrival> LoadQueue::take() {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    for (const Arrival& arrival : arrived_) std::erase(started_, arrival.key);
    return std::exchange(arrived_, {});
}

void LoadQueue::wait() {
    std::unique_lock lock(mutex_);
    has_arrival_.wait(lock, [this] { return failure_ || (waiting_.empty() && arrived_.size() == started_.size()); });
}

LoadQueue::Arrival LoadQueue::serve(const Request& request) {
    std::shared_ptr<LoadedTile> loaded;
    try {
        loaded = loader_.load(request.tile, *request.parent);
    } catch (const Error& error) {
        return {request.tile.key, nullptr, error.what()};
    }
    loader_.prepare(*loaded);
    return {request.tile.key, std::move(loaded)};
}

void LoadQueue::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        has_work_.wait(lock, [this] { return is_closing_ || !waiting_.empty(); });
        if (is_closing_) return;
        const Request request = std::move(waiting_.front());
        waiting_.pop_front();
        try {
            started_.push_back(request.tile.key);
            lock.unlock();
            Arrival arrival = serve(request);
            lock.lock();
            arrived_.push_back(std::move(arrival));
        } catch (...) {
            if (!lock.owns_lock()) lock.lock();
            failure_ = std::current_exception();
        }
        has_arrival_.notify_all();
    }
}

}  // namespace terrabake
