// The merge sorts in libcoop.a: one for each width of key and value.
#include <cstdint>

#include <coop/backends/builtin.hpp>
#include <coop/backends/merge_sort/precompiled.hpp>

namespace coop::detail {
namespace {

template <class Bits>
struct run_time_format {
  key_format<Bits> format;

  COOP_DEVICE key_format<Bits> operator()() const { return format; }
};

/// Any 8-byte value, including those aligned to only 4.
struct word_pair {
  std::uint32_t low;
  std::uint32_t high;

  COOP_DEVICE explicit word_pair(std::int64_t position)
      : low{static_cast<std::uint32_t>(position)}, high{static_cast<std::uint32_t>(position >> 32)} {}
};

template <class Value, class Bits>
auto typed_problem(const erased_merge_sort<Bits>& call) {
  return device_merge_sort_problem<device_team<hardware::compiled_architectures>, Bits, Value, const Bits*, Bits*,
                                   data_or_positions<Value>, Value*, formatted_order<Bits, run_time_format<Bits>>,
                                   /*Stable=*/true, builtin>{{call.stream},
                                                             static_cast<const Bits*>(call.keys_in),
                                                             static_cast<Bits*>(call.keys_out),
                                                             {static_cast<const Value*>(call.values_in)},
                                                             static_cast<Value*>(call.values_out),
                                                             call.count,
                                                             {{call.format}}};
}

template <class Bits, class Use>
auto with_typed_problem(const erased_merge_sort<Bits>& call, Use use) {
  if (call.value_bytes == 0) return use(typed_problem<no_value>(call));
  if (call.value_bytes == sizeof(std::uint32_t)) return use(typed_problem<std::uint32_t>(call));
  return use(typed_problem<word_pair>(call));
}

}  // namespace

template <class Bits>
std::size_t erased_merge_sort<Bits>::scratch_bytes() const {
  return with_typed_problem(*this, [](auto problem) { return solution_for(problem).scratch_bytes; });
}

template <class Bits>
void erased_merge_sort<Bits>::run(std::byte* scratch) const {
  with_typed_problem(*this, [&](auto problem) { solution_for(problem).run(problem, scratch); });
}

template struct erased_merge_sort<std::uint8_t>;
template struct erased_merge_sort<std::uint16_t>;
template struct erased_merge_sort<std::uint32_t>;
template struct erased_merge_sort<std::uint64_t>;
template struct erased_merge_sort<__uint128_t>;

}  // namespace coop::detail
