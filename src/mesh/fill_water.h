#pragma once

#include "terrabake/terrain.h"

namespace terrabake {

/// The terrain's geometry with the ground under its water raised to the water's level, and with its base if it has one.
/// A print has one material, so a coast shows only where the slope meets a level sea. A kept mesh stays as it is.
Geometry fill_water(const Terrain& terrain);

}  // namespace terrabake
