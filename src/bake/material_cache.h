#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "material/material_set.h"

namespace terrabake {

/// Loads each material set once, however many bakes ask for it at a time.
class MaterialCache {
public:
    const MaterialSet& get(const std::string& name_or_path);

private:
    struct Entry;

    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Entry>> entries_;
};

}  // namespace terrabake
