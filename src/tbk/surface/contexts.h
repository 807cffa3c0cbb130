// The numbers of the contexts, each of which has a table of its own.
#pragma once

#include <cstddef>

#include "tbk/surface/walk.h"

namespace terrabake::tbk::context {

inline constexpr std::size_t scale_count = 32;

inline constexpr std::size_t first_left = 0;
inline constexpr std::size_t first_right = 1;
inline constexpr std::size_t other_tip = 2;
inline constexpr std::size_t age = 3;
inline constexpr std::size_t twin = 4;  ///< Four: see `Twins::situation`.
inline constexpr std::size_t step = twin + 4;
inline constexpr std::size_t plan = step + Walk::situation_count;
inline constexpr std::size_t partial_plan = plan + scale_count;
inline constexpr std::size_t height = partial_plan + scale_count;
inline constexpr std::size_t count = height + scale_count;

}  // namespace terrabake::tbk::context
