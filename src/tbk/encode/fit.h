#pragma once

#include <span>

#include "tbk/surface/prediction.h"

namespace terrabake::tbk {

/// The weights that predict a sample of the points best, by least squares.
Predictors fit_predictors(std::span<const CodedPoint> points, std::span<const Stencil> stencils);

}  // namespace terrabake::tbk
