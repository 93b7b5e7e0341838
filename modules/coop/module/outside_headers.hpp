// Every header from outside coop that the module needs. They must come before `export module`.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// GCC refuses a module that can reach the static functions behind this trait of libcu++'s.
#if !defined(__clang__)
#include <cuda/std/__type_traits/conjunction.h>
#include <cuda/std/__type_traits/disjunction.h>
#include <cuda/std/__type_traits/is_convertible.h>
#include <cuda/std/__type_traits/lazy.h>
#define static
#include <cuda/std/__type_traits/is_nothrow_convertible.h>
#undef static
#endif

#include <boost/pfr/core.hpp>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/concepts>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/cstring>
#include <cuda/std/functional>
#include <cuda/std/iterator>
#include <cuda/std/limits>
#include <cuda/std/optional>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
#include <cuda_runtime_api.h>

#if defined(COOP_EMULATOR)
#include <coop/backends/emulator/intrinsics.hpp>
#include <coop/backends/emulator/memory.hpp>
#elif defined(__CUDA__)
#include <cooperative_groups.h>
#include <cuda_awbarrier_primitives.h>
#endif
