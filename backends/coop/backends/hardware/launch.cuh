// The door to kernel launches.
#pragma once

#include <type_traits>

#include <coop/backends/hardware/kernel.cuh>
#include <coop/backends/hardware/runtime.hpp>
#include <coop/registry/registry.hpp>

namespace coop::hardware {

template <architecture Arch>
inline constexpr bool can_overlap_kernels = Arch >= sm_90;

COOP_HOST_DEVICE constexpr bool is_for_data_centres(architecture arch) {
  return arch == sm_80 || (arch >= sm_90 && arch < architecture{110});
}

/// Of a multiprocessor.
COOP_HOST_DEVICE constexpr int most_resident_threads(architecture arch) {
  return is_for_data_centres(arch) ? 2048 : arch < sm_80 ? 1024 : 1536;
}

/// Of a block.
COOP_HOST_DEVICE constexpr std::size_t most_shared_bytes(architecture arch) {
  return std::size_t{1024} * (arch < sm_80 ? 64 : !is_for_data_centres(arch) ? 99 : arch == sm_80 ? 163 : 227);
}

struct launch_shape {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  unsigned cluster_blocks = 1;  ///< Along x.
  bool cooperative = false;
  /// Whether the kernel may start once the one before it has called `let_next_kernel_start`. If so, it must call
  /// `await_previous_kernel` before it ends, which only code that `can_overlap_kernels` does.
  bool overlaps = false;
};

template <class... Parameters>
void launch(void (*kernel)(Parameters...), const launch_shape& shape, std::type_identity_t<Parameters>... arguments) {
#if defined(COOP_EMULATOR)
  emulator::run_grid({shape.blocks, shape.threads, shape.shared_bytes, shape.cluster_blocks, shape.cooperative},
                     [&] { kernel(arguments...); });
#else
  const auto* entry = reinterpret_cast<const void*>(kernel);
  if (shape.shared_bytes != 0) {
    check(
        cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shape.shared_bytes)),
        "give a kernel its dynamic shared memory");
  }
  void* addresses[] = {static_cast<void*>(&arguments)..., nullptr};
  cudaLaunchAttribute attributes[3]{};
  unsigned count = 0;
  if (shape.cluster_blocks != 1) {
    attributes[count].id = cudaLaunchAttributeClusterDimension;
    attributes[count++].val.clusterDim = {shape.cluster_blocks, 1, 1};
  }
  if (shape.cooperative) {
    attributes[count].id = cudaLaunchAttributeCooperative;
    attributes[count++].val.cooperative = 1;
  }
  if (shape.overlaps) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  const cudaLaunchConfig_t config{shape.blocks, shape.threads, shape.shared_bytes, shape.stream, attributes, count};
  check(cudaLaunchKernelExC(&config, entry, addresses), "launch a kernel");
#endif
}

#if defined(COOP_EMULATOR)
inline int multiprocessors() { return 3; }
inline std::size_t shared_bytes_at_hand() { return most_shared_bytes(architecture{COOP_EMULATOR}); }
#else
inline int multiprocessors() { return attribute_of_gpu(cudaDevAttrMultiProcessorCount); }
inline std::size_t shared_bytes_at_hand() { return attribute_of_gpu(cudaDevAttrMaxSharedMemoryPerBlockOptin); }
#endif

/// How many blocks of a kernel the current GPU runs at once.
template <class... Parameters>
int resident_blocks([[maybe_unused]] void (*kernel)(Parameters...), [[maybe_unused]] int threads) {
  int blocks = 1;
#if !defined(COOP_EMULATOR)
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reinterpret_cast<const void*>(kernel), threads, 0),
        "find a kernel's occupancy");
#endif
  return multiprocessors() * blocks;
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
