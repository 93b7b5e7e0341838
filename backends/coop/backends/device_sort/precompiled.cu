// The sorts in libcoop.a for keys of COOP_KEY_BYTES: one for each width of value.
#include <cstdint>

#include <coop/backends/builtin.hpp>
#include <coop/backends/device_sort/precompiled.hpp>

namespace coop::detail {
namespace {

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
  constexpr segmented_sort_policy operator()(architecture arch) const {
    segmented_sort_policy policy = default_segmented_sort_policy<Bits, Value>(arch);
    if (sizeof(Bits) > sizeof(word)) {
      policy.sort.blocks_per_multiprocessor = 1;
      policy.sort.partition_blocks = 2;
    }
    if (arch >= sm_100 && sizeof(Value) > sizeof(word)) policy.sort.partition_blocks = 1;
    return policy;
  }
};

/// All three sorts have one kind, and so share their kernels.
template <class Value, bool Stable, bool MayHaveSegments, class Bits, class Order, class Use>
auto with_typed_problem(const erased_sort<Bits>& call, const Order& order, Use use) {
  using architectures = hardware::compiled_architectures;
  using segment_policies = typename selected_policies<library_selector<Bits, Value>, architectures>::type;
  using policies = typename selected_policies<within_segments<segment_policies>, architectures>::type;
  using sort =
      device_sort_problem<sort_kind<device_team<architectures>, Bits, Value, Order, Stable, policies, builtin>>;
  const sort whole{{},
                   {call.stream},
                   static_cast<const Bits*>(call.keys_in),
                   static_cast<Bits*>(call.keys_out),
                   static_cast<const Value*>(call.values_in),
                   static_cast<Value*>(call.values_out),
                   call.count,
                   order};
  if constexpr (MayHaveSegments) {
    const auto use_segments = [&](auto is_double_buffered) {
      return use(segmented_sort_problem<sort, segment_layout<>, segment_policies, is_double_buffered.value>{
          whole, call.layout, static_cast<Bits*>(call.spare_keys), static_cast<Value*>(call.spare_values)});
    };
    if (call.is_segmented)
      return call.spare_keys == nullptr ? use_segments(std::false_type{}) : use_segments(std::true_type{});
  }
  return use(whole);
}

template <class Bits, class Use>
auto with_typed_problem(const erased_sort<Bits>& call, Use use) {
  const run_time_bit_order<Bits> order{{}, call.format, call.range};
  if (call.value_bytes == sizeof(std::uint32_t)) return with_typed_problem<std::uint32_t, true, true>(call, order, use);
  if (call.value_bytes == sizeof(word_pair)) return with_typed_problem<word_pair, true, true>(call, order, use);
  if constexpr (sizeof(Bits) == sizeof(word)) {
    // Whole keys can be restored from their codes, and so sort much faster, most of all where no tie can be seen.
    const formatted_order<Bits, run_time_format<Bits>> whole{{call.format}};
    if (order.bits() == order.most_bits && (!call.stable || call.format.magnitude_flip == 0)) {
      return with_typed_problem<no_value, false, true>(call, whole, use);
    }
    if (order.bits() == order.most_bits && !call.is_segmented)
      return with_typed_problem<no_value, true, false>(call, whole, use);
  }
  return with_typed_problem<no_value, true, true>(call, order, use);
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
