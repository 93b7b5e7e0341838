// The teams inside a kernel. Besides what `kernel_team` lists, each has `thread`, the caller's rank in its block, and
// `sync_unaligned()`, which members may call from different places in the code.
#pragma once

#include <coop/backends/teams/across_blocks.cuh>
#include <coop/backends/teams/across_warps.cuh>
#include <coop/backends/teams/in_warp.cuh>
