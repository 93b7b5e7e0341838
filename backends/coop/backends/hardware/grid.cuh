// The door to the grid's barrier. It stands apart because its header is slow to compile.
#pragma once

#include <coop/backends/hardware/synchronisation.cuh>

#if !defined(COOP_EMULATOR)
#include <cooperative_groups.h>

namespace coop::hardware {

COOP_DEVICE bool is_cooperative_launch() { return cooperative_groups::this_grid().is_valid(); }
COOP_DEVICE void sync_grid() { cooperative_groups::this_grid().sync(); }

}  // namespace coop::hardware
#endif
