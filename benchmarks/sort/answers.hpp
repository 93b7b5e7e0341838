// The right answers for a pool of tiles, by the standard library, and the check of a contender's result against them.
#pragma once

#include <bit>
#include <numeric>
#include <ranges>

#include "inputs.hpp"

namespace bench {

/// Every array here is blocked, and each value was its key's position in the pool.
template <class Key>
class answers {
 public:
  answers(const sort_case& contested, std::vector<Key> keys)
      : case_{contested}, keys_{std::move(keys)}, order_(keys_.size()) {
    std::ranges::iota(order_, 0);
    for (auto tile = order_.begin(); tile != order_.end(); tile += case_.tile_items()) {
      std::stable_sort(tile, tile + case_.valid_items(),
                       [&](auto left, auto right) { return comes_before(left, right); });
    }
  }

  [[nodiscard]] bool accepts(const contender& entrant, const std::vector<Key>& keys,
                             const std::vector<std::uint32_t>& values) const {
    for (std::uint32_t first = 0; first < keys_.size(); first += case_.tile_items()) {
      if (!accepts_tile(entrant, first, keys, values)) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] bool comes_before(std::uint32_t left, std::uint32_t right) const {
    if constexpr (std::is_same_v<Key, std::uint32_t>) {
      if (case_.bits != 0) return keys_[left] >> (32 - case_.bits) < keys_[right] >> (32 - case_.bits);
    }
    if (case_.work == task::select) std::swap(left, right);
    return number_in(keys_[left]) < number_in(keys_[right]);
  }

  static bool same_bits(const Key& left, const Key& right) {
    return std::bit_cast<std::array<char, sizeof(Key)>>(left) == std::bit_cast<std::array<char, sizeof(Key)>>(right);
  }

  [[nodiscard]] bool accepts_tile(const contender& entrant, std::uint32_t first, const std::vector<Key>& keys,
                                  const std::vector<std::uint32_t>& values) const {
    const std::uint32_t count = case_.work == task::select ? case_.k : case_.valid_items();
    std::vector<std::uint32_t> origins(count, UINT32_MAX);
    for (std::uint32_t place = 0; place < count; ++place) {
      const std::uint32_t held = first + (place / entrant.result_items * case_.items) + (place % entrant.result_items);
      if (case_.work == task::rank) {
        if (values[held] < count) origins[values[held]] = held;
        continue;
      }
      origins[place] = case_.pairs ? values[held] : order_[first + place];
      if (origins[place] >= keys_.size() || !same_bits(keys[held], keys_[origins[place]])) return false;
    }
    return are_in_order(first, origins, case_.stable && entrant.keeps_ties);
  }

  [[nodiscard]] bool are_in_order(std::uint32_t first, std::vector<std::uint32_t> origins, bool keeps_ties) const {
    std::vector<bool> seen(case_.tile_items());
    for (const std::uint32_t origin : origins) {
      if (origin - first >= seen.size() || seen[origin - first]) return false;
      seen[origin - first] = true;
    }
    const auto before = [&](auto left, auto right) { return comes_before(left, right); };
    if (case_.work == task::select && case_.unordered) std::ranges::sort(origins, before);
    return std::equal(origins.begin(), origins.end(), order_.begin() + first, [&](auto found, auto right) {
      return keeps_ties ? found == right : !before(found, right) && !before(right, found);
    });
  }

  sort_case case_;
  std::vector<Key> keys_;
  std::vector<std::uint32_t> order_;
};

}  // namespace bench
