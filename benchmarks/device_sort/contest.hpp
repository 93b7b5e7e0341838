// The cases of the rows device.merge_sort and device.radix_sort, and the calls that contend in each.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>

#include <coop/registry/annotations.hpp>

namespace bench::device_sort {

enum class family : unsigned char { merge, radix };
enum class key_kind : unsigned char { u16, u32, f32, u64, record };

struct record {
  std::uint64_t key;
  std::uint64_t payload;
};

using key_types = std::tuple<std::uint16_t, std::uint32_t, float, std::uint64_t, record>;
inline constexpr std::array<const char*, 5> key_names{"u16", "u32", "f32", "u64", "record"};

/// Values are 32-bit. Merge sorts take `opaque_less`.
struct workload {
  family sort;
  key_kind key;
  bool pairs;
  bool stable;
};

inline constexpr auto workloads = std::to_array<workload>({
    {family::merge, key_kind::u32, false, false},
    {family::merge, key_kind::u64, false, false},
    {family::merge, key_kind::u32, true, false},
    {family::merge, key_kind::u32, true, true},
    {family::merge, key_kind::record, false, false},
    {family::radix, key_kind::u16, false, true},
    {family::radix, key_kind::u16, true, true},
    {family::radix, key_kind::u32, false, true},
    {family::radix, key_kind::u32, true, true},
    {family::radix, key_kind::f32, false, true},
    {family::radix, key_kind::f32, true, true},
    {family::radix, key_kind::u64, false, true},
    {family::radix, key_kind::u64, true, true},
});

constexpr std::string name_of(const workload& work) {
  return std::string{key_names[static_cast<int>(work.key)]} + (work.pairs ? "_pairs" : "") +
         (work.stable && work.sort == family::merge ? "_stable" : "");
}

struct opaque_less {
  COOP_DEVICE bool operator()(const record& left, const record& right) const { return left.key < right.key; }
  template <class Key>
  COOP_DEVICE bool operator()(const Key& left, const Key& right) const {
    return left < right;
  }
};

/// With no scratch, a call only sets `bytes`.
struct sort_call {
  void* keys;
  void* keys_out;
  std::uint32_t* values;
  std::uint32_t* values_out;
  std::int64_t count;
  void* scratch;
  std::size_t bytes;
};

using entry = void (*)(sort_call&);
void enter(int workload_index, const std::string& name, entry call);

template <int Index>
struct workload_type {
  static constexpr int index = Index;
  static constexpr family sort = workloads[Index].sort;
  static constexpr bool pairs = workloads[Index].pairs;
  static constexpr bool stable = workloads[Index].stable;
  using key = std::tuple_element_t<static_cast<int>(workloads[Index].key), key_types>;
};

template <class Visit>
bool for_workloads(Visit visit) {
  [&]<int... Index>(std::integer_sequence<int, Index...>) {
    (visit(workload_type<Index>{}), ...);
  }(std::make_integer_sequence<int, workloads.size()>{});
  return true;
}

}  // namespace bench::device_sort
