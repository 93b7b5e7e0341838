// Comparator networks for one thread's items, as compile-time tables.
#pragma once

namespace coop::detail {

/// A comparator: it leaves the lesser item on wire `low`.
struct wire_pair {
  int low;
  int high;
};

/// Batcher's merge exchange (Knuth, The Art of Computer Programming, 5.2.2, algorithm M), from its phase `FirstPhase`
/// on.
template <int FirstPhase>
struct merge_exchange {
  template <class Connect>
  static constexpr void wire(int count, Connect& connect) {
    int top = 1;
    while (top * 2 < count) top *= 2;
    for (int phase = top < FirstPhase ? top : FirstPhase; phase > 0; phase /= 2) {
      for (int reach = 2 * top; reach > phase; reach /= 2) {
        const bool first = reach == 2 * top;
        const int distance = first ? phase : reach - phase;
        for (int low = 0; low + distance < count; ++low) {
          if (((low & phase) == 0) == first) connect(low, low + distance);
        }
      }
    }
  }
};

/// Sorts any input.
using sorting_network = merge_exchange<1 << 30>;
/// Sorts an input whose even wires are in order, and whose odd ones are.
using interleaved_network = merge_exchange<1>;

/// Sorts any input by comparing only neighbours, and so keeps equal items in their order.
struct transposition_network {
  template <class Connect>
  static constexpr void wire(int count, Connect& connect) {
    for (int round = 0; round < count; ++round) {
      for (int low = round % 2; low + 1 < count; low += 2) connect(low, low + 1);
    }
  }
};

/// Sorts a bitonic input (any rotation of a rise and then a fall) of any length.
struct bitonic_network {
  template <class Connect>
  static constexpr void wire(int count, Connect& connect) {
    wire(0, 1, count, connect);
  }

 private:
  template <class Connect>
  static constexpr void wire(int first, int stride, int count, Connect& connect) {
    const int half = count / 2;
    if (half == 0) return;
    if (count % 2 == 0) {
      // Comparing the halves leaves two bitonic halves, one wholly below the other.
      for (int index = 0; index < half; ++index) connect(first + (index * stride), first + ((index + half) * stride));
      wire(first, stride, half, connect);
      wire(first + (half * stride), stride, half, connect);
    } else {
      // The even and the odd items are bitonic too. Once both are sorted, only neighbours can be out of order.
      wire(first, 2 * stride, half + 1, connect);
      wire(first + stride, 2 * stride, half, connect);
      for (int start = 0; start < 2; ++start) {
        for (int low = start; low + 1 < count; low += 2) connect(first + (low * stride), first + ((low + 1) * stride));
      }
    }
  }
};

template <int Capacity>
struct wire_table {
  wire_pair pairs[Capacity + 1]{};
  int size = 0;

  constexpr void operator()(int low, int high) {
    if (size < Capacity) pairs[size] = {low, high};
    ++size;
  }
};

template <class Network, int Count, int Capacity>
constexpr wire_table<Capacity> make_wire_table() {
  wire_table<Capacity> table;
  Network::wire(Count, table);
  return table;
}

/// The comparators of `Network` on `Count` wires. A first pass with no room only counts them.
template <class Network, int Count>
inline constexpr auto wiring = make_wire_table<Network, Count, make_wire_table<Network, Count, 0>().size>();

}  // namespace coop::detail
