// The sorts in libcoop.a for keys of COOP_KEY_BYTES: one for each width of value.
#include <cstdint>

#include <coop/backends/builtin.hpp>
#include <coop/backends/device_sort/precompiled.hpp>

namespace coop::detail {
namespace {

template <class Bits>
struct run_time_format {
  key_format<Bits> format;

  COOP_DEVICE key_format<Bits> operator()() const { return format; }
};

/// The `bit_order` of any built-in key.
template <class Bits>
struct run_time_bit_order : with_code<Bits> {
  using code = Bits;
  static constexpr int least_bits = 0;
  static constexpr int most_bits = 8 * sizeof(Bits);

  key_format<Bits> format;
  bit_range range;
  Bits mask = bits() == 0 ? Bits{0} : static_cast<Bits>(key_format<Bits>::all_ones >> (most_bits - bits()));

  [[nodiscard]] COOP_HOST_DEVICE int bits() const { return range.end - range.begin; }
  [[nodiscard]] COOP_DEVICE code rank(Bits key) const {
    return static_cast<code>(format.digits(key) >> (range.begin % static_cast<unsigned>(most_bits))) & mask;
  }
  COOP_DEVICE bool operator()(Bits left, Bits right) const { return rank(left) < rank(right); }
};

/// Any 8-byte value, including those aligned to only 4.
struct word_pair {
  std::uint32_t parts[2];
};

/// A format that is known only at run time takes more registers.
template <class Bits, class Value>
struct library_selector {
  constexpr radix_sort_policy operator()(architecture arch) const {
    radix_sort_policy policy = default_radix_sort_policy<Bits, Value>(arch);
    if (sizeof(Bits) > sizeof(word)) {
      policy.blocks_per_multiprocessor = 1;
      policy.partition_blocks = 2;
    }
    if (arch >= sm_100 && sizeof(Value) > sizeof(word)) policy.partition_blocks = 1;
    return policy;
  }
};

template <class Value, class Bits, class Order>
auto typed_problem(const erased_sort<Bits>& call, const Order& order) {
  using architectures = hardware::compiled_architectures;
  using policies = typename selected_policies<library_selector<Bits, Value>, architectures>::type;
  return device_sort_problem<
      sort_kind<device_team<architectures>, Bits, Value, Order, /*Stable=*/true, policies, builtin>>{
      {},
      {call.stream},
      static_cast<const Bits*>(call.keys_in),
      static_cast<Bits*>(call.keys_out),
      static_cast<const Value*>(call.values_in),
      static_cast<Value*>(call.values_out),
      call.count,
      order};
}

template <class Bits, class Use>
auto with_typed_problem(const erased_sort<Bits>& call, Use use) {
  const run_time_bit_order<Bits> order{{}, call.format, call.range};
  if (call.value_bytes == sizeof(std::uint32_t)) return use(typed_problem<std::uint32_t>(call, order));
  if (call.value_bytes == sizeof(word_pair)) return use(typed_problem<word_pair>(call, order));
  if constexpr (sizeof(Bits) == sizeof(word)) {
    // Whole keys can be restored from their codes, and so sort much faster.
    if (order.bits() == order.most_bits) {
      return use(typed_problem<no_value>(call, formatted_order<Bits, run_time_format<Bits>>{{call.format}}));
    }
  }
  return use(typed_problem<no_value>(call, order));
}

}  // namespace

template <class Bits>
std::size_t erased_sort<Bits>::scratch_bytes() const {
  return with_typed_problem(*this, [](auto problem) { return solution_for(problem).scratch_bytes; });
}

template <class Bits>
void erased_sort<Bits>::run(std::byte* scratch) const {
  with_typed_problem(*this, [&](auto problem) { solution_for(problem).run(problem, scratch); });
}

template struct erased_sort<unsigned_of_size<COOP_KEY_BYTES>>;

}  // namespace coop::detail
