// All of coop. Without a CUDA compiler, that is the host calls.
#pragma once

#if !defined(COOP_IMPORTED)
#include <coop/merge_sort.cuh>
#include <coop/registry/explain.hpp>

#if defined(COOP_KERNELS)
#include <coop/any_of.cuh>
#include <coop/load_store.cuh>
#endif
#endif
