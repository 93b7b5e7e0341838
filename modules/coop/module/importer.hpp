// The build includes this first in every file whose kernels import coop. clang rejects a standard header that is
// first seen after the import, and accepts an interface that was built for another architecture.
#pragma once

#include <coop/module/outside_headers.hpp>

import coop;

// The module holds all of <coop/coop.cuh> and <coop/testing.cuh>, so including those then adds nothing.
#define COOP_IMPORTED

#if defined(__CUDA_ARCH__)
static_assert(coop::hardware::oldest(coop::hardware::this_pass{}) == coop::architecture{__CUDA_ARCH__ / 10},
              "coop: the module interface was built for another architecture than this file");
#endif
