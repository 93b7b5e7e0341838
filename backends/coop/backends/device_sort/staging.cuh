// Giving a sort plain arrays to work in, whatever iterators it reads and writes.
#pragma once

#include <type_traits>

#include <coop/backends/device_sort/chain.cuh>

namespace coop::detail {

struct copy_shape {
  static constexpr int threads = 256;
  static constexpr int items = 4;
  static constexpr cuda::std::size_t shared_bytes = 0;
};

/// Calls `visit(position)` for `parts` positions for each of `count` items.
template <class Architectures, class Visit>
__global__ void __launch_bounds__(copy_shape::threads) for_each_position(Visit visit, device_count count, int parts) {
  follow_chain();
  const int64_t end = read_count(count) * parts;
  const int64_t own =
      (int64_t{hardware::block_index()} * copy_shape::threads * copy_shape::items) + hardware::thread_index().x;
  COOP_UNROLL
  for (int index = 0; index < copy_shape::items; ++index) {
    const int64_t position = own + (index * copy_shape::threads);
    if (position < end) visit(position);
  }
}

template <class Architectures, class Visit>
void enqueue_for_count(kernel_chain& chain, const device_count& count, const Visit& visit, int parts = 1) {
  chain.launch<copy_shape>(for_each_position<Architectures, Visit>,
                           ceil_div<int64_t>(count.bound * parts, copy_shape::threads * copy_shape::items), visit,
                           count, parts);
}

template <class Problem, class Visit>
void enqueue_for_each(kernel_chain& chain, const Problem& problem, const Visit& visit, int parts = 1) {
  enqueue_for_count<typename Problem::team_type::architectures>(chain, problem.count, visit, parts);
}

template <class Input, class Output>
struct plain_copy {
  Input from;
  Output to;

  COOP_DEVICE void operator()(int64_t position) { to[position] = from[position]; }
};

template <class Problem, class Input, class Output>
void enqueue_copy(kernel_chain& chain, const Problem& problem, Input from, Output to, int parts = 1) {
  enqueue_for_each(chain, problem, plain_copy<Input, Output>{from, to}, parts);
}

/// Any input, as an iterator that yields `T`. A null pointer yields positions.
template <class T, class Input>
struct converted {
  mutable Input input;

  COOP_DEVICE T operator[](int64_t index) const {
    if constexpr (std::is_pointer_v<Input> && (sizeof(T) == 4 || sizeof(T) == 8)) {
      if (input == nullptr) return index_as<T>(index);
    }
    return input[index];
  }
};

/// An iterator might touch any memory, so it is read before the sort writes anything, or written after all is read.
template <class Problem>
class staging {
  using key = typename Problem::key_type;
  using value = typename Problem::value_type;
  static constexpr bool copies_in =
      !std::is_pointer_v<decltype(Problem::keys_in)> || !std::is_pointer_v<decltype(Problem::values_in)>;

 public:
  /// Where the items are after `copy_in`.
  static constexpr place first = copies_in ? place::spare : place::input;
  sort_places<typename Problem::kind> places{};

  staging(const Problem& problem, kernel_chain& chain) : problem_{problem} {
    if constexpr (!copies_in) places.input = {problem.keys_in, problem.values_in};
    places.output.keys = array_for<key>(problem.keys_out, chain);
    if constexpr (Problem::has_values) places.output.values = array_for<value>(problem.values_out, chain);
    if constexpr (copies_in) take_spare(chain);
  }

  void take_spare(kernel_chain& chain) {
    if (places.spare.keys != nullptr) return;
    places.spare.keys = chain.take<key>(problem_.count.bound);
    if constexpr (Problem::has_values) places.spare.values = chain.take<value>(problem_.count.bound);
  }

  void copy_in(kernel_chain& chain) const {
    if constexpr (copies_in) {
      read(chain, problem_.keys_in, places.spare.keys);
      if constexpr (Problem::has_values) read(chain, problem_.values_in, places.spare.values);
    }
  }

  void copy_out(kernel_chain& chain) const {
    write(chain, places.output.keys, problem_.keys_out);
    if constexpr (Problem::has_values) write(chain, places.output.values, problem_.values_out);
  }

 private:
  template <class T, class Output>
  T* array_for(const Output& output, kernel_chain& chain) const {
    if constexpr (std::is_pointer_v<Output>) {
      if (output != nullptr) return output;
    }
    return chain.take<T>(problem_.count.bound);
  }

  template <class T, class Input>
  void read(kernel_chain& chain, const Input& input, T* array) const {
    enqueue_copy(chain, problem_, converted<T, Input>{input}, array);
  }

  template <class T, class Output>
  void write(kernel_chain& chain, const T* array, const Output& output) const {
    if constexpr (!std::is_pointer_v<Output>) enqueue_copy(chain, problem_, array, output);
  }

  const Problem& problem_;
};

}  // namespace coop::detail
