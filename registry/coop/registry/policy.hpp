// Policies: the plain values that tune a family on the whole GPU.
#pragma once

#include <iosfwd>

#include <boost/pfr/core.hpp>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

#include <coop/registry/architecture.hpp>
#include <coop/registry/families/load_store.hpp>

namespace coop {

/// An aggregate of numbers, other policies, and enums that have a `spelling_of`. It lists its fields' names, which
/// Boost.PFR cannot find under nvcc.
template <class Policy>
concept tuning_policy = cuda::std::is_aggregate_v<Policy> && requires {
  typename Policy::family;
  Policy::field_names[0];
};

/// Which caches keep what a kernel reads.
enum class cache_hint : unsigned char {
  all_levels,
  l2_only,
  streaming,  ///< All, but as the first to be evicted.
};

constexpr const char* spelling_of(cache_hint hint) {
  constexpr const char* names[] = {"coop::cache_hint::all_levels", "coop::cache_hint::l2_only",
                                   "coop::cache_hint::streaming"};
  return names[static_cast<int>(hint)];
}

constexpr const char* spelling_of(transfer_method method) {
  constexpr const char* names[] = {"coop::transfer_method::any", "coop::transfer_method::direct",
                                   "coop::transfer_method::vectorised", "coop::transfer_method::transposed",
                                   "coop::transfer_method::striped"};
  return names[static_cast<int>(method)];
}

template <tuning_policy Policy>
constexpr bool operator==(const Policy& left, const Policy& right) {
  return [&]<cuda::std::size_t... Field>(cuda::std::index_sequence<Field...>) {
    return ((boost::pfr::get<Field>(left) == boost::pfr::get<Field>(right)) && ...);
  }(cuda::std::make_index_sequence<boost::pfr::tuple_size_v<Policy>>{});
}

/// Prints the initialiser that makes the policy.
template <class Traits, tuning_policy Policy>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Policy& policy) {
  static_assert(sizeof Policy::field_names / sizeof(const char*) == boost::pfr::tuple_size_v<Policy>);
  boost::pfr::for_each_field(policy, [&](const auto& field, cuda::std::size_t index) {
    out << (index == 0 ? "{." : ", .") << Policy::field_names[index] << " = ";
    if constexpr (requires { spelling_of(field); }) {
      out << spelling_of(field);
    } else {
      out << field;
    }
  });
  return out << '}';
}

namespace detail {

/// The same policy, made anew. As a template argument, GCC tells a nested one that was copied from a constant from one
/// that was not, and nvcc then registers another kernel than the one that is launched.
template <class T>
constexpr T respelt(T value) {
  if constexpr (tuning_policy<T>) {
    return [&]<cuda::std::size_t... Field>(cuda::std::index_sequence<Field...>) {
      return T{respelt(boost::pfr::get<Field>(value))...};
    }(cuda::std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});
  } else {
    return value;
  }
}

}  // namespace detail

/// The policy of a call for each architecture that it is built for.
template <class Policy, class Architectures, Policy... Policies>
struct policy_table {
  /// That of the newest architecture that is not newer than `arch`.
  COOP_HOST_DEVICE static constexpr Policy on(architecture arch) { return among(arch, Architectures{}); }

 private:
  template <int... CudaArchs>
  COOP_HOST_DEVICE static constexpr Policy among(architecture arch, architecture_list<CudaArchs...> /*list*/) {
    Policy found{};
    ((found = architecture{CudaArchs / 10} <= arch ? Policies : found), ...);
    return found;
  }
};

}  // namespace coop
