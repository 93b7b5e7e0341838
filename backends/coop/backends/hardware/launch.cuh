// The door to kernel launches.
#pragma once

#include <type_traits>

#include <coop/backends/hardware/kernel.cuh>
#include <coop/backends/hardware/runtime.hpp>
#include <coop/registry/registry.hpp>

namespace coop::hardware {

struct launch_shape {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

template <class... Parameters>
void launch(void (*kernel)(Parameters...), const launch_shape& shape, std::type_identity_t<Parameters>... arguments) {
#if defined(COOP_EMULATOR)
  emulator::run_grid(shape.blocks, shape.threads, shape.shared_bytes, [&] { kernel(arguments...); });
#else
  const auto* entry = reinterpret_cast<const void*>(kernel);
  if (shape.shared_bytes != 0) {
    check(
        cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shape.shared_bytes)),
        "give a kernel its dynamic shared memory");
  }
  void* addresses[] = {static_cast<void*>(&arguments)..., nullptr};
  check(cudaLaunchKernel(entry, shape.blocks, shape.threads, addresses, shape.shared_bytes, shape.stream),
        "launch a kernel");
#endif
}

template <class List>
__global__ void architecture_probe() {}

/// The architecture of the code that the driver loaded from `List`, which may be older than the GPU.
template <class List>
architecture loaded_architecture() {
#if defined(COOP_EMULATOR)
  return oldest(List{});
#else
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(&architecture_probe<List>)),
        "load code for this GPU");
  return architecture{attributes.ptxVersion};
#endif
}

}  // namespace coop::hardware
