// The testing kit: buffers and launches that read the same on a GPU and on the emulator.
#pragma once

#if !defined(COOP_IMPORTED)
#include <coop/testing/buffer.hpp>

#if defined(COOP_KERNELS)
#include <coop/testing/launch.cuh>
#endif
#endif
