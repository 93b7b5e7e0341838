// GPU architectures as compile-time values.
#pragma once

#include <coop/registry/annotations.hpp>

namespace coop {

/// A compute capability, as major * 10 + minor. Values between the named ones are valid too.
enum class architecture : int {};

inline constexpr architecture sm_75{75};
inline constexpr architecture sm_80{80};
inline constexpr architecture sm_86{86};
inline constexpr architecture sm_89{89};
inline constexpr architecture sm_90{90};
inline constexpr architecture sm_100{100};
inline constexpr architecture sm_120{120};

/// The architectures from `first` to `last`, both included. By default, every supported one and all later ones.
struct architecture_range {
  architecture first = sm_75;
  architecture last{9999};

  [[nodiscard]] COOP_HOST_DEVICE constexpr bool contains(architecture candidate) const {
    return first <= candidate && candidate <= last;
  }
};

/// The architectures that a translation unit is built for, ascending, in the units of `__CUDA_ARCH__`.
template <int... CudaArchs>
struct architecture_list {};

}  // namespace coop
