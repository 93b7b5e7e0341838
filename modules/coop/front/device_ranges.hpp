// Lowering the ranges that a host call is given to pointers, where they are contiguous, or else to iterators.
#pragma once

#include <concepts>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>

#include <coop/options.hpp>
#include <coop/registry/error.hpp>

namespace coop {

/// A sized range with random access: a span, a Thrust vector, `coop::counted(...)` and their like.
template <class Range>
concept device_range = requires(Range& range) {
  std::size(range);
  std::begin(range) + 1;
};

template <class Output>
concept device_output = device_range<Output> || std::is_same_v<std::remove_cvref_t<Output>, discard_t>;

template <class Values>
concept device_values = device_range<Values> || std::is_same_v<std::remove_cvref_t<Values>, indices_t>;

/// `count` items from a pointer or a random-access iterator.
template <class Iterator>
class counted {
 public:
  template <std::integral Count>
  counted(Iterator first, Count count) : first_{first}, count_{static_cast<std::int64_t>(count)} {
    if (count_ < 0) throw error{"coop: counted: the count is negative"};
  }

  [[nodiscard]] Iterator begin() const { return first_; }
  [[nodiscard]] Iterator end() const { return first_ + count_; }
  [[nodiscard]] std::int64_t size() const { return count_; }

 private:
  Iterator first_;
  std::int64_t count_;
};

namespace detail {

/// A pointer wrapped in a class, as Thrust's are.
template <class T>
concept wrapped_pointer = std::is_pointer_v<decltype(std::declval<const T&>().get())>;

template <device_range Range>
auto first_of(Range& range) {
  using iterator = decltype(std::begin(range));
  if constexpr (requires { requires std::is_pointer_v<decltype(std::data(range))>; }) {
    return std::data(range);
  } else if constexpr (requires { requires wrapped_pointer<decltype(range.data())>; }) {
    return range.data().get();
  } else if constexpr (wrapped_pointer<iterator>) {
    return std::begin(range).get();
  } else if constexpr (std::contiguous_iterator<iterator>) {
    return std::to_address(std::begin(range));
  } else {
    return std::begin(range);
  }
}

template <device_range Range>
using element_of =
    std::remove_cv_t<typename std::iterator_traits<decltype(detail::first_of(std::declval<Range&>()))>::value_type>;

template <device_range Range>
auto input_of(Range& range) {
  const auto first = detail::first_of(range);
  if constexpr (std::is_pointer_v<decltype(first)>) {
    return static_cast<const element_of<Range>*>(first);
  } else {
    return first;
  }
}

template <class T, device_output Output>
auto output_of(Output& output) {
  if constexpr (device_range<Output>) {
    using first = decltype(detail::first_of(output));
    static_assert(!std::is_pointer_v<first> || std::is_same_v<first, T*>,
                  "coop: an output must be writable, and hold the same type as its input");
    return detail::first_of(output);
  } else {
    return static_cast<T*>(nullptr);
  }
}

}  // namespace detail
}  // namespace coop
