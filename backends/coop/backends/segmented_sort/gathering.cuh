// Sorting the segments of large items, or of iterators, by their positions.
#pragma once

#include <coop/backends/device_sort/default_policy.hpp>
#include <coop/backends/device_sort/gathering.cuh>

namespace coop::detail {

/// The position of an item that is in no segment.
inline constexpr word in_gap = ~word{0};

struct gaps {
  COOP_DEVICE word operator[](int64_t /*index*/) const { return in_gap; }
};

/// Copies the `Parts` parts of each item of the segments, and skips the gaps.
template <class Part, int Parts, class Input, class Output>
struct segment_copy {
  const word* positions;
  bool gathers;
  Input from;
  Output to;

  COOP_DEVICE void operator()(int64_t index) {
    const word position = positions[index / Parts];
    if (position == in_gap) return;
    const Part part = from[gathers ? (int64_t{position} * Parts) + (index % Parts) : index];
    to[index] = part;
  }
};

/// All is read into scratch before anything is written, since an iterator might touch any memory.
template <class Problem, architecture Arch>
class segment_gathering {
  using key = typename Problem::key_type;
  using value = typename Problem::value_type;
  using values_input = decltype(Problem::values_in);
  static constexpr bool may_have_indices =
      std::is_pointer_v<values_input> && std::is_integral_v<value> && (sizeof(value) == 4 || sizeof(value) == 8);

 public:
  static void enqueue(const Problem& problem, kernel_chain& chain) {
    if (problem.count.bound > in_gap)
      throw error{"coop: segments of large items or of iterators may span at most 2^32 - 1 items"};
    const segment_gathering plan{problem, chain};
    auto* keys = chain.take<key>(problem.count.bound);
    auto* values = chain.take<value>(Problem::has_values ? problem.count.bound : 0);
    if (!plan.sort_with_indices(keys, values)) {
      plan.sort_positions(keys);
      if constexpr (Problem::has_values) plan.template copy<value>(problem.values_in, values, true);
    }
    plan.template copy<key>(keys, problem.keys_out, false);
    if constexpr (Problem::has_values) plan.template copy<value>(values, problem.values_out, false);
  }

 private:
  segment_gathering(const Problem& problem, kernel_chain& chain)
      : problem_{problem},
        chain_{chain},
        unsorted_{chain.take<word>(problem.count.bound)},
        positions_{chain.take<word>(problem.count.bound)} {
    enqueue_copy(chain, problem, converted<word, const word*>{nullptr}, unsorted_);
    enqueue_copy(chain, problem, gaps{}, positions_);
  }

  bool sort_with_indices([[maybe_unused]] key* keys, [[maybe_unused]] value* indices) const {
    if constexpr (may_have_indices) {
      if (problem_.values_in == nullptr) sort_by_pointing(keys, indices);
      return problem_.values_in == nullptr;
    } else {
      return false;
    }
  }

  void sort_positions(key* keys) const {
    if constexpr (small_item<key> && std::is_pointer_v<decltype(Problem::keys_in)>) {
      sort(problem_.keys_in, keys, unsorted_, positions_, problem_.order);
    } else {
      sort_by_pointing(keys, static_cast<no_value*>(nullptr));
    }
  }

  template <class Index>
  void sort_by_pointing(key* keys, Index* indices) const {
    const pointing_order<key, decltype(Problem::keys_in), typename Problem::order_type> order{problem_.keys_in,
                                                                                              problem_.order};
    sort(unsorted_, positions_, static_cast<const Index*>(nullptr), indices, order);
    copy<key>(problem_.keys_in, keys, true);
  }

  template <class Key, class Value, class Order>
  void sort(const Key* keys, Key* keys_out, const Value* values, Value* values_out, const Order& order) const {
    using kind = sort_kind<typename Problem::team_type, Key, Value, Order, Problem::stable, typename Problem::policies,
                           typename Problem::registry>;
    segmented_sort_problem<device_sort_problem<kind>, decltype(Problem::layout), typename Problem::segment_policies,
                           false>
        part{{{}, problem_.team, keys, keys_out, values, values_out, problem_.count, order},
             problem_.layout,
             nullptr,
             nullptr};
    enqueue_step<Arch>(part, chain_);
  }

  template <class T, class Input, class Output>
  void copy(Input from, Output to, bool gathers) const {
    if constexpr (std::is_pointer_v<Output>) {
      if (to == nullptr) return;
    }
    if constexpr (std::is_pointer_v<Input> && std::is_pointer_v<Output>) {
      in_parts<T>(
          from, to, [&]<class Part, int Parts>(const Part* source, Part* target, std::integral_constant<int, Parts>) {
            enqueue_for_each(chain_, problem_,
                             segment_copy<Part, Parts, const Part*, Part*>{positions_, gathers, source, target}, Parts);
          });
    } else {
      enqueue_for_each(chain_, problem_, segment_copy<T, 1, Input, Output>{positions_, gathers, from, to});
    }
  }

  const Problem& problem_;
  kernel_chain& chain_;
  word* unsorted_;
  word* positions_;
};

}  // namespace coop::detail
