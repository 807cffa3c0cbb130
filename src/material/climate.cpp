#include "material/climate.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "core/placement.h"

namespace terrabake {
namespace {

struct Parallel {
    float latitude;
    float treeline;
    float snowline;
};

// For moist ranges. Both lines are lower in the south, whose summers the ocean cools.
constexpr auto parallels = std::to_array<Parallel>({
    {-90, -2000, -1500}, {-67, -900, -400}, {-62, -400, 300},  {-55, 450, 950},  {-50, 800, 1300}, {-44, 1200, 1900},
    {-37, 1750, 2500},   {-30, 2800, 3900}, {-18, 3700, 4900}, {0, 3700, 4650},  {18, 3700, 4900}, {28, 3700, 4900},
    {35, 2900, 3600},    {40, 2500, 3200},  {46, 2100, 2750},  {50, 1650, 2400}, {55, 1200, 1950}, {60, 950, 1550},
    {65, 650, 1250},     {70, 200, 950},    {73, -150, 800},   {80, -700, 500},  {90, -1200, 300},
});

// Dry air and clear summers lift both lines by this much in a full desert.
constexpr float desert_lift = 900;

/// An ellipse with a soft edge, in degrees.
struct ClimateRegion {
    float longitude;
    float latitude;
    float half_width;
    float half_height;
    float dryness;
    float lift = 0;       ///< Of both lines, in metres.
    float tree_lift = 0;  ///< Of the treeline alone.
};

constexpr auto climate_regions = std::to_array<ClimateRegion>({
    {-11, 22, 7, 6, 1},                   // Western Sahara
    {2, 24, 17, 10, 1},                   // Central Sahara
    {23, 23, 21, 11, 1},                  // Eastern Sahara
    {10, 15, 34, 6, 0.55F},               // Sahel
    {46, 24, 16, 12, 1},                  // Arabia
    {45, 7, 8, 9, 0.7F},                  // Horn of Africa
    {37, -2, 4, 7, 0.42F},                // East African savanna
    {21, -25, 10, 9, 0.68F},              // Kalahari and Karoo
    {14, -23, 4, 9, 1},                   // Namib
    {44.5F, -23, 2.5F, 4, 0.5F},          // South-western Madagascar
    {-3, 39, 5, 3.5F, 0.42F},             // Iberian plateau
    {2, 34, 12, 3, 0.6F},                 // Atlas
    {24, 36, 13, 3, 0.4F},                // Aegean and Sicily
    {37, 38, 9, 3, 0.5F},                 // Anatolia
    {36, 31.5F, 3, 3, 0.85F},             // Jordan rift
    {60, 31, 14, 7, 0.9F},                // Iran and Afghanistan
    {71, 27, 6, 5, 0.8F},                 // Thar
    {77, 17, 4, 7, 0.42F},                // Deccan
    {61, 42, 13, 7, 0.85F},               // Karakum and Kyzylkum
    {62, 48, 28, 5, 0.5F},                // Kazakh steppe
    {85, 39.5F, 12, 4.5F, 1},             // Taklamakan
    {103, 42.5F, 16, 5.5F, 0.85F},        // Gobi
    {87, 33, 15, 5.5F, 0.7F, 900},        // Tibet
    {130, -25, 19, 9, 0.88F},             // Australian interior
    {142, -27, 8, 9, 0.62F},              // Eastern outback
    {-114, 32.3F, 4.5F, 4, 0.95F},        // Sonoran Desert
    {-116.3F, 35.8F, 2.4F, 2.4F, 0.95F},  // Mojave
    {-113, 27.5F, 3.5F, 5, 0.85F},        // Baja California
    {-112.5F, 39, 9, 7, 0.64F},           // Great Basin and Colorado Plateau
    {-118, 45, 3.5F, 3.5F, 0.55F},        // Columbia Plateau
    {-105, 29, 6, 7, 0.72F},              // Chihuahuan Desert
    {-104, 42, 7, 12, 0.48F, 250},        // Great Plains and the Rockies' east side
    {-69, -23, 4, 9, 1},                  // Atacama and Altiplano
    {-76.5F, -13, 2, 4, 0.85F},           // Southern Peruvian coast
    {-80, -7, 1.8F, 4, 0.8F},             // Northern Peruvian coast
    {-67.5F, -34, 4, 8, 0.68F},           // Monte
    {-68, -45, 4, 9, 0.62F, -400},        // Patagonia
    {-40, -8, 5, 5, 0.48F},               // Caatinga
    {-41, 70, 22, 14, 0, -800},           // Greenland
    {-19, 65, 9, 3.5F, 0, -450},          // Iceland
    {-5, 57, 7, 7, 0, -500},              // Britain and Ireland
    {-85, 65, 32, 10, 0, -650},           // Canadian barrens
    {139, 38, 9, 9, 0, -450},             // Japan
    {-70, 48, 12, 9, 0, -650},            // Northern Appalachians and Labrador
    {-150, 58, 22, 5, 0, -350},           // Gulf of Alaska
    {-156, 20, 6, 4, 0, 0, -1200},        // Hawaii, above the trade winds' clouds
});

}  // namespace

Climate climate_at(const glm::dvec2& coordinates) {
    const auto latitude = static_cast<float>(std::clamp(coordinates.y, -90.0, 90.0));
    const auto north =
        std::ranges::lower_bound(parallels.begin() + 1, parallels.end(), latitude, {}, &Parallel::latitude);
    const Parallel& south = *(north - 1);
    const float along = (latitude - south.latitude) / (north->latitude - south.latitude);

    const auto longitude = static_cast<float>(wrap_longitude(coordinates.x));
    float dryness = 0;
    float lift = 0;
    float tree_lift = 0;
    for (const ClimateRegion& region : climate_regions) {
        const float reach = glm::length(glm::vec2((longitude - region.longitude) / region.half_width,
                                                  (latitude - region.latitude) / region.half_height));
        const float weight = 1 - glm::smoothstep(0.65F, 1.3F, reach);
        dryness = std::max(dryness, weight * region.dryness);
        lift += weight * region.lift;
        tree_lift += weight * region.tree_lift;
    }
    lift += desert_lift * dryness;
    return {glm::mix(south.treeline, north->treeline, along) + lift + tree_lift,
            glm::mix(south.snowline, north->snowline, along) + lift, dryness};
}

}  // namespace terrabake
