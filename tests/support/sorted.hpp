// Checking a sort's result against std::stable_sort.
#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

#include "keys.hpp"

namespace test {

/// Where the tests are only checked, the large ones are instantiated for one type of key.
#if defined(TEST_UNRUN)
template <class Key>
concept left_to_real_runs = !std::is_same_v<Key, float>;
#else
template <class Key>
concept left_to_real_runs = false;
#endif

inline void skip_without_gpu() {
  if (!coop::testing::can_launch()) SKIP("there is no GPU");
}

/// A comparator with state, under which many different keys are equal.
struct by_remainder {
  unsigned divisor = 7;

  template <class Key>
  __host__ __device__ bool operator()(const Key& left, const Key& right) const {
    return static_cast<unsigned>(left) % divisor < static_cast<unsigned>(right) % divisor;
  }
};

// Options, as types.
using descending = coop::descending_t;
using stable = coop::stable_t;
using smallest = coop::smallest_t;
using unordered = coop::unordered_t;
using opaque = coop::by_t<by_remainder>;
using partial = coop::valid_items_t<>;

template <class Option, class... Options>
inline constexpr bool has = (std::is_same_v<Option, Options> || ...);

template <class... Options, class Key>
bool expected_less(const Key& left, const Key& right) {
  const Key& first = has<descending, Options...> ? right : left;
  const Key& second = has<descending, Options...> ? left : right;
  if constexpr (has<opaque, Options...>) {
    return by_remainder{}(first, second);
  } else {
    return reference_less(first, second);
  }
}

template <class T>
T zeros() {
  return std::bit_cast<T>(std::array<char, sizeof(T)>{});
}

/// The key that stands in a top-k's result where there is none.
template <class Key, class... Options>
Key padding_key() {
  if constexpr (has<opaque, Options...> || !coop::builtin_key<Key>) {
    return zeros<Key>();
  } else if constexpr (is_float<Key>) {
    return static_cast<Key>(has<smallest, Options...> ? INFINITY : -INFINITY);
  } else {
    return has<smallest, Options...> ? std::numeric_limits<Key>::max() : std::numeric_limits<Key>::min();
  }
}

template <class Value>
using stored_value = std::conditional_t<std::is_same_v<Value, coop::indices_t>, int, Value>;

/// The value that goes with the key at `position`.
template <class Value>
Value value_at(std::size_t position) {
  if constexpr (std::is_empty_v<Value>) {
    return {};
  } else if constexpr (std::is_integral_v<Value>) {
    return static_cast<Value>(position);
  } else {
    return make_key<Value>(std::uint64_t{position} << 32U, position);
  }
}

template <class Value>
std::vector<Value> make_values(std::size_t count) {
  std::vector<Value> values;
  values.reserve(count);
  for (std::size_t position = 0; position < count; ++position) values.push_back(value_at<Value>(position));
  return values;
}

/// What is wrong with the result, from `first` on, of sorting `input` with the values of `value_at`. Empty if nothing.
template <class... Options, class Key, class Value>
std::string fault_in_sort(const std::vector<Key>& input, const std::vector<Key>& keys, const std::vector<Value>& values,
                          std::size_t first = 0) {
  const auto less = [](const Key& left, const Key& right) { return expected_less<Options...>(left, right); };
  std::vector<std::size_t> order(input.size());
  std::ranges::iota(order, 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t left, std::size_t right) { return less(input[left], input[right]); });

  const auto item = [](const Key& key, const Value& value) {
    if constexpr (std::is_empty_v<Value>) {
      return bytes_of(key);
    } else {
      return std::pair{bytes_of(key), bytes_of(value)};
    }
  };
  std::vector<decltype(item(input[0], values[0]))> expected;
  auto found = expected;
  for (std::size_t position = 0; position < input.size(); ++position) {
    const Key key = keys[first + position];
    if (less(key, input[order[position]]) || less(input[order[position]], key)) {
      return "wrong key at " + std::to_string(position);
    }
    expected.push_back(item(input[order[position]], value_at<Value>(order[position])));
    found.push_back(item(key, values[first + position]));
  }
  if (found == expected) return {};
  std::sort(expected.begin(), expected.end());
  std::sort(found.begin(), found.end());
  if (found != expected) return "items were lost or changed";
  return has<stable, Options...> ? "equal keys changed order" : "";
}

}  // namespace test
