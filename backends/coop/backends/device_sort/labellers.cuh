// The ways to find a key's bucket. See `chunk_counter`.
#pragma once

#include <coop/backends/device_sort/count.cuh>
#include <coop/backends/merge_sort/comparison_sort.cuh>

namespace coop::detail {

/// What samples and splitters are: keys or, since those compare faster, their codes.
template <class Key, class Order>
struct probing {
  using probe = Key;
  using probe_order = Order;

  COOP_DEVICE static Key probe_of(const Key& key, const Order& /*order*/) { return key; }
  COOP_DEVICE static Order order_of(const Order& order) { return order; }
};

template <class Key, coded_order Order>
struct probing<Key, Order> {
  using probe = register_code<Order>;
  using probe_order = builtin_order<probe>;

  COOP_DEVICE static probe probe_of(const Key& key, const Order& order) { return order.rank(key); }
  COOP_DEVICE static probe_order order_of(const Order& /*order*/) { return {}; }
};

/// A labeller whose function of one key is cheaper to repeat than to remember.
template <class Function>
struct cheap_labeller : Function {
  static constexpr bool is_costly = false;

  template <class Key, int Items>
  COOP_DEVICE thread_data<word, Items> labels_of(const thread_data<Key, Items>& keys,
                                                 cuda::std::byte* /*scratch*/) const {
    return make_items<Items>([&](int index) { return (*this)(keys[index]); });
  }
};

template <class Code>
struct even_slices {
  Code low;
  Code high;
  int shift;
  word scale;

  /// With fewer codes than buckets, the slices are not even.
  COOP_DEVICE static even_slices between(Code least, Code greatest, int buckets) {
    constexpr int kept_bits = 20;
    const int dropped = max_of(static_cast<int>(cuda::std::bit_width(greatest - least)) - kept_bits, 0);
    const word steps = static_cast<word>((greatest - least) >> dropped) + 1;
    return {least, greatest, dropped, static_cast<word>((cuda::std::uint64_t{1} << 32U) * buckets / steps)};
  }

  /// Codes beyond the ends go to the first and the last slice.
  [[nodiscard]] COOP_DEVICE word slice_of(Code code) const {
    const auto step = static_cast<word>((min_of(max_of(code, low), high) - low) >> shift);
    return hardware::multiply_high(step, scale);
  }
};

/// How one range is divided: into even slices of its codes if those are balanced, and else by splitters.
template <class Key, class Order>
struct range_division {
  using probe = typename probing<Key, Order>::probe;

  cuda::std::conditional_t<coded_order<Order>, even_slices<probe>, no_value> slices;
  bool is_even;
  bool is_last;  ///< Whether even a long bucket is not to be partitioned again.
  bool has_equal_splitters;
  int buckets;
  /// A search tree from index 1 on, in which `2 * node` and `2 * node + 1` are a node's children.
  pack<probe, 1> splitters[label_count];

  /// Where the search that ends in `leaf` last went left, or 0.
  COOP_DEVICE static word node_above(word leaf) { return leaf >> (cuda::std::countr_one(leaf) + 1); }

  [[nodiscard]] COOP_DEVICE int depth() const { return cuda::std::bit_width(static_cast<unsigned>(buckets - 1)); }

  /// Whether the splitters on both sides of a bucket are equal, and so its keys are.
  [[nodiscard]] COOP_DEVICE bool is_uniform(int bucket, const Order& order) const {
    if (is_even || !has_equal_splitters || bucket == 0 || bucket >= buckets - 1) return false;
    const word leaf = (1U << depth()) + bucket;
    return !probing<Key, Order>::order_of(order)(splitters[node_above(leaf - 1)][0], splitters[node_above(leaf)][0]);
  }
};

/// The search of Sanders and Winkel's sample sort, with the buckets for equal keys of Axtmann and others.
template <class Key, class Order>
struct splitter_labeller {
  static constexpr bool is_costly = true;
  using probes = probing<Key, Order>;
  using node = pack<typename probes::probe, 1>;

  const range_division<Key, Order>& division;
  const Order& order;
  label_byte* labels;

  template <class Team>
  COOP_DEVICE void prepare(const Team& team, cuda::std::byte* scratch) const {
    if (team.rank() < (1 << division.depth())) {
      reinterpret_cast<node*>(scratch)[team.rank()] = division.splitters[team.rank()];
    }
  }

  template <int Items>
  COOP_DEVICE thread_data<word, Items> labels_of(const thread_data<Key, Items>& keys, cuda::std::byte* scratch) const {
    const auto* tree = reinterpret_cast<const node*>(scratch);
    const auto less = probes::order_of(order);
    const auto sought = make_items<Items>([&](int index) { return probes::probe_of(keys[index], order); });
    const int depth = division.depth();
    const word last = division.buckets - 1;

    const node root = tree[1];
    auto nodes = make_items<Items>([&](int index) { return less(root[0], sought[index]) ? 3U : 2U; });
    COOP_NO_UNROLL
    for (int level = 1; level < depth; ++level) {
      COOP_UNROLL
      for (int index = 0; index < Items; ++index) {
        nodes[index] = (2 * nodes[index]) + (less(node{tree[nodes[index]]}[0], sought[index]) ? 1 : 0);
      }
    }
    if (division.has_equal_splitters) {
      // A key that equals the splitter above it moves past that one.
      COOP_UNROLL
      for (int index = 0; index < Items; ++index) {
        nodes[index] += less(sought[index], node{tree[division.node_above(nodes[index])]}[0]) ? 0 : 1;
      }
    }
    return make_items<Items>([&](int index) { return min_of(nodes[index] - (1U << depth), last); });
  }
};

}  // namespace coop::detail
