#pragma once

#include "core/weights.h"
