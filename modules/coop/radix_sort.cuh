// radix_sort_keys and radix_sort_pairs, for every group from one thread to the whole GPU.
#pragma once

#include <coop/radix_sort/from_host.hpp>

#if defined(COOP_KERNELS)
#include <coop/radix_sort/in_groups.cuh>
#endif
