// topk_keys and topk_pairs, for every group from one thread to the whole GPU, and for streams of tiles.
#pragma once

#include <coop/topk/from_host.hpp>

#if defined(COOP_KERNELS)
#include <coop/topk/in_groups.cuh>
#include <coop/topk/stream.cuh>
#endif
