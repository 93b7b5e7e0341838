// merge_sort_keys and merge_sort_pairs, for every group from one thread to the whole GPU.
#pragma once

#include <coop/merge_sort/from_host.hpp>

#if defined(COOP_KERNELS)
#include <coop/merge_sort/in_groups.cuh>
#endif
