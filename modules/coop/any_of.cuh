// any_of, all_of and none_of, for every group from one thread to the whole GPU.
#pragma once

#include <coop/any_of/from_host.hpp>

#if defined(COOP_KERNELS)
#include <coop/any_of/in_groups.cuh>
#endif
