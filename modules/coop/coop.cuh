// All of coop. Without a CUDA compiler, that is the host calls.
#pragma once

#if !defined(COOP_IMPORTED)
#include <coop/any_of.cuh>
#include <coop/merge_sort.cuh>
#include <coop/radix_sort.cuh>
#include <coop/registry/explain.hpp>
#include <coop/segmented_sort.cuh>
#include <coop/topk.cuh>

#if defined(COOP_KERNELS)
#include <coop/exchange.cuh>
#include <coop/grid.cuh>
#include <coop/invoke_one.cuh>
#include <coop/load_store.cuh>
#include <coop/radix_rank.cuh>
#include <coop/reduce.cuh>
#include <coop/scan.cuh>
#include <coop/shuffle.cuh>
#endif

#if defined(COOP_CUDA_COMPILER)
#include <coop/cooperative_groups.cuh>
#endif
#endif
