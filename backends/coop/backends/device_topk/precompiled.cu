// The top-k in libcoop.a: one for each width of key, whatever the values.
#include <cstdint>

#include <coop/backends/builtin.hpp>
#include <coop/backends/device_topk/default_policy.hpp>
#include <coop/backends/device_topk/precompiled.hpp>

namespace coop::detail {
namespace {

template <class Bits>
struct padded_order : formatted_order<Bits, run_time_format<Bits>> {
  Bits padding;

  [[nodiscard]] COOP_DEVICE Bits last_number() const { return padding; }
};

/// An array of values of no, one or two words, each of which passes as 64 bits.
template <class Word>
struct word_array {
  Word* first;
  int words;

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): it stands for its first value too
  COOP_DEVICE void operator=(std::uint64_t value) const {
    if (words > 0) first[0] = static_cast<word>(value);
    if (words > 1) first[1] = static_cast<word>(value >> 32U);
  }
  // NOLINTNEXTLINE(google-explicit-constructor)
  COOP_DEVICE operator std::uint64_t() const {
    return (words > 0 ? first[0] : 0) + (words > 1 ? std::uint64_t{first[1]} << 32U : 0);
  }
  COOP_DEVICE word_array operator[](int64_t index) const { return {first + (index * words), words}; }
};

/// A format that is known only at run time takes more registers.
struct library_selector {
  constexpr topk_policy operator()(architecture arch) const {
    topk_policy policy = default_topk_policy(arch);
    policy.blocks_per_multiprocessor = 3;
    return policy;
  }
};

template <class Bits, class Use>
auto with_typed_problem(const erased_topk<Bits>& call, Use use) {
  using architectures = hardware::compiled_architectures;
  using policies = typename selected_policies<library_selector, architectures>::type;
  using kind = sort_kind<device_team<architectures>, Bits, std::uint64_t, padded_order<Bits>, true, policies, builtin>;
  using items = device_sort_problem<kind, const Bits*, Bits*, word_array<const word>, word_array<word>>;
  const erased_sort<Bits>& given = call.items;
  const auto words = static_cast<int>(given.value_bytes / sizeof(word));
  const items typed{{},
                    {given.stream},
                    static_cast<const Bits*>(given.keys_in),
                    static_cast<Bits*>(given.keys_out),
                    {static_cast<const word*>(given.values_in), words},
                    {static_cast<word*>(given.values_out), words},
                    given.count,
                    {{{given.format}}, call.padding}};
  const auto use_as = [&](auto is_sorted) {
    return use(device_topk_problem<items, segment_layout<>, is_sorted.value>{typed, given.layout, call.k,
                                                                             call.values_are_positions});
  };
  return call.is_sorted ? use_as(std::true_type{}) : use_as(std::false_type{});
}

}  // namespace

template <class Bits>
std::size_t erased_topk<Bits>::scratch_bytes() const {
  return with_typed_problem(*this, [](auto problem) { return solution_for(problem).scratch_bytes; });
}

template <class Bits>
void erased_topk<Bits>::run(std::byte* scratch) const {
  with_typed_problem(*this, [&](auto problem) { solution_for(problem).run(problem, scratch); });
}

template struct erased_topk<std::uint8_t>;
template struct erased_topk<std::uint16_t>;
template struct erased_topk<std::uint32_t>;
template struct erased_topk<std::uint64_t>;
template struct erased_topk<__uint128_t>;

}  // namespace coop::detail
