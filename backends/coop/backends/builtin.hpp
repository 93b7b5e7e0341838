// The built-in providers, in the order in which they are asked.
#pragma once

#include <coop/registry/registry.hpp>

#if defined(COOP_KERNELS)

#include <coop/backends/any_of/vote.cuh>
#include <coop/backends/load_store/direct.cuh>
#include <coop/backends/merge_sort/comparison_providers.cuh>
#include <coop/backends/merge_sort/indirect_sort.cuh>
#include <coop/backends/merge_sort/pairwise_merge.cuh>
#include <coop/backends/merge_sort/tag_network.cuh>

namespace coop {

using builtin = registry<providers::vote,                                  //
                         providers::direct_load, providers::direct_store,  //
                         providers::tag_network, providers::indirect_sort, providers::shared_merge,
                         providers::register_network, providers::pairwise_merge>;

}  // namespace coop

#else

#include <coop/backends/merge_sort/precompiled.hpp>

namespace coop {

using builtin = registry<providers::precompiled_merge_sort>;

}  // namespace coop

#endif
