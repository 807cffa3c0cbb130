// Loads tiles on threads of its own.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "world/view/tile_loader.h"

namespace terrabake {

class LoadQueue {
public:
    struct Request {
        Tile tile;
        std::shared_ptr<const LoadedTile> parent;
    };

    struct Arrival {
        TileKey key;
        std::shared_ptr<const LoadedTile> loaded;  ///< Null for a damaged tile,
        std::string problem;                       ///< and then why.
    };

    /// The loader must outlive it. The threads start with the first request.
    LoadQueue(TileLoader& loader, int threads) : loader_(loader), thread_count_(threads) {}
    LoadQueue(const LoadQueue&) = delete;
    LoadQueue& operator=(const LoadQueue&) = delete;
    ~LoadQueue();

    /// Takes the place of all that has not been started. The first is the most urgent.
    void request(std::vector<Request> requests);

    /// What has arrived since the last call. Throws any failure that is not the file's, such as a lost device.
    std::vector<Arrival> take();

    /// Until every request has arrived.
    void wait();

private:
    void work();
    Arrival serve(const Request& request);

    TileLoader& loader_;
    int thread_count_;
    std::mutex mutex_;
    std::condition_variable has_work_, has_arrival_;
    std::deque<Request> waiting_;
    std::vector<TileKey> started_;  ///< And not yet taken.
    std::vector<Arrival> arrived_;
    std::exception_ptr failure_;
    bool is_closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace terrabake
