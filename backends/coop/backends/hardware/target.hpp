// The one place that reads which architectures are being compiled.
#pragma once

#include <coop/registry/architecture.hpp>

namespace coop::hardware {

/// Every architecture of this translation unit, the same in all its passes. Host calls carry it in their types, so
/// objects built for different lists share no kernel. The module's passes are built apart, so they are told the list.
#if !defined(COOP_KERNELS)
using compiled_architectures = architecture_list<>;
#elif defined(COOP_EMULATOR)
using compiled_architectures = architecture_list<COOP_EMULATOR * 10>;
#elif defined(COOP_ARCH_LIST)
using compiled_architectures = architecture_list<COOP_ARCH_LIST>;
#else
using compiled_architectures = architecture_list<__CUDA_ARCH_LIST__>;
#endif

template <int First, int... Rest>
COOP_HOST_DEVICE constexpr architecture oldest(architecture_list<First, Rest...> /*list*/) {
  return architecture{First / 10};
}

/// The architecture of this compiler pass. The host pass only checks group operations, for the oldest one.
#if defined(__CUDA_ARCH__)
using this_pass = architecture_list<__CUDA_ARCH__>;
#else
using this_pass = compiled_architectures;
#endif

}  // namespace coop::hardware
