// Sorting large items by their positions, so that they move only once.
#pragma once

#include <coop/backends/device_sort/default_policy.hpp>
#include <coop/backends/device_sort/staging.cuh>

namespace coop::detail {

template <class Key, class Keys, class Order>
struct pointing_order {
  mutable Keys keys;
  Order order;

  COOP_DEVICE bool operator()(word left, word right) const {
    const Key& first = keys[int64_t{left}];
    const Key& second = keys[int64_t{right}];
    return order(first, second);
  }
};

/// The `Parts` parts of each item at `positions`.
template <class Part, int Parts>
struct gathered_parts {
  const Part* parts;
  const word* positions;

  COOP_DEVICE Part operator[](int64_t index) const {
    return parts[(int64_t{positions[index / Parts]} * Parts) + (index % Parts)];
  }
};

/// Calls `copy(from, to, parts)` with both arrays as the widest parts of an item that their addresses allow.
template <class T, class Copy>
void in_parts(const T* from, T* to, Copy copy) {
  const auto as = [&]<class Part>(Part /*tag*/) {
    copy(reinterpret_cast<const Part*>(from), reinterpret_cast<Part*>(to),
         std::integral_constant<int, sizeof(T) / sizeof(Part)>{});
  };
  using widest = access_unit<power_of_two_factor(sizeof(T), scratch_alignment)>;
  if ((reinterpret_cast<std::uintptr_t>(from) | reinterpret_cast<std::uintptr_t>(to)) % sizeof(widest) == 0) {
    as(widest{});
  } else {
    as(access_unit<min_of(alignof(T), scratch_alignment)>{});
  }
}

/// An input that stays readable while the outputs are written.
template <class T>
class kept_input {
 public:
  const T* items = nullptr;

  template <class Problem, class Input, class Output>
  kept_input(const Problem& problem, const Input& input, const Output& output, kernel_chain& chain) {
    if constexpr (std::is_pointer_v<Input> && std::is_pointer_v<decltype(Problem::keys_out)> &&
                  std::is_pointer_v<decltype(Problem::values_out)>) {
      items = input;
      if (input != output || input == nullptr) return;
      T* copy = chain.take<T>(problem.count.bound);
      in_parts(input, copy, [&](auto from, auto to, int parts) { enqueue_copy(chain, problem, from, to, parts); });
      items = copy;
    } else {
      T* copy = chain.take<T>(problem.count.bound);
      enqueue_copy(chain, problem, converted<T, Input>{input}, copy);
      items = copy;
    }
  }

  template <class Problem, class Output>
  void gather(const Problem& problem, const word* positions, const Output& output, kernel_chain& chain) const {
    if constexpr (!std::is_pointer_v<Output>) {
      enqueue_copy(chain, problem, gathered_parts<T, 1>{items, positions}, output);
    } else if (items == nullptr) {
      if constexpr (std::is_integral_v<T>) enqueue_copy(chain, problem, positions, output);
    } else if (output != nullptr) {
      in_parts(items, output,
               [&]<class Part, int Parts>(const Part* from, Part* to, std::integral_constant<int, Parts>) {
                 enqueue_copy(chain, problem, gathered_parts<Part, Parts>{from, positions}, to, Parts);
               });
    }
  }
};

struct gathering_plan {
  template <architecture Arch, class Problem>
  static void enqueue(const Problem& problem, kernel_chain& chain) {
    using key = typename Problem::key_type;
    if (problem.count.bound > int64_t{1} << 32U) throw error{"coop: at most 2^32 items of over 32 bytes can be sorted"};
    word* positions = chain.take<word>(problem.count.bound);
    const auto keep_values = [&] {
      return kept_input<typename Problem::value_type>{problem, problem.values_in, problem.values_out, chain};
    };
    if constexpr (!small_item<key>) {
      const kept_input<key> keys{problem, problem.keys_in, problem.keys_out, chain};
      const pointing_order<key, const key*, typename Problem::order_type> order{keys.items, problem.order};
      sort<Arch, word, no_value>(problem, converted<word, const word*>{nullptr}, positions, nullptr, order, chain);
      if constexpr (Problem::has_values) keep_values().gather(problem, positions, problem.values_out, chain);
      keys.gather(problem, positions, problem.keys_out, chain);
    } else {
      const auto values = keep_values();
      sort<Arch, key, word>(problem, problem.keys_in, problem.keys_out, positions, problem.order, chain);
      values.gather(problem, positions, problem.values_out, chain);
    }
  }

 private:
  template <architecture Arch, class Key, class Value, class Problem, class KeysIn, class KeysOut, class Order>
  static void sort(const Problem& whole, KeysIn keys, KeysOut keys_out, Value* positions, const Order& order,
                   kernel_chain& chain) {
    using kind = sort_kind<typename Problem::team_type, Key, Value, Order, Problem::stable, typename Problem::policies,
                           typename Problem::registry>;
    device_sort_problem<kind, KeysIn, KeysOut> part{{},      whole.team, keys,        keys_out,
                                                    nullptr, positions,  whole.count, order};
    enqueue_step<Arch>(part, chain);
  }
};

}  // namespace coop::detail
