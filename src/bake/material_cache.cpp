#include "bake/material_cache.h"

#include <tbb/collaborative_call_once.h>

#include "precoded/precoded.h"

namespace terrabake {

struct MaterialCache::Entry {
    tbb::collaborative_once_flag loaded;
    MaterialSet set;
};

const MaterialSet& MaterialCache::get(const std::string& name_or_path) {
    std::unique_lock lock(mutex_);
    const auto [found, is_new] = entries_.try_emplace(name_or_path);
    if (is_new) found->second = std::make_shared<Entry>();
    Entry& entry = *found->second;
    lock.unlock();
    tbb::collaborative_call_once(entry.loaded,
                                 [&] { entry.set = load_material_set(name_or_path, take_precoded_pattern); });
    return entry.set;
}

}  // namespace terrabake
