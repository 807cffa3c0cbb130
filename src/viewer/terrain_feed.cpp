#include "viewer/terrain_feed.h"

#include <utility>

#include "terrabake/error.h"

namespace terrabake::viewer {

TerrainFeed::TerrainFeed(TerrainWatch watch) : watch_(std::move(watch)) {
    look();
}

void TerrainFeed::look() {
    look_has_choice_ = choice_.has_value();
    if (choice_) watch_.choose(*choice_);
    choice_.reset();
    news_ = std::async(std::launch::async, [this] { return watch_.poll(); });
}

TerrainNews TerrainFeed::take() {
    TerrainNews news = news_.get();
    look_has_choice_ = false;
    next_look_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
    if (std::exchange(is_first_look_, false) && !news.world) {
        throw Error(news.problems.empty() ? "the folder holds no .tbk file; bake one into it" : news.problems.front());
    }
    return news;
}

World TerrainFeed::wait_for_first() {
    return take().world.value_or(World(Terrain{}));
}

std::optional<TerrainNews> TerrainFeed::advance() {
    if (!news_.valid()) {
        if (choice_ || std::chrono::steady_clock::now() >= next_look_) look();
    } else if (news_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        return take();
    }
    return std::nullopt;
}

}  // namespace terrabake::viewer
