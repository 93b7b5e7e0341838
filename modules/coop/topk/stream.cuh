// The best k keys of a row that is longer than a group's registers.
#pragma once

#include <coop/topk/in_groups.cuh>

namespace coop {

/// Keeps the best keys of all the tiles that it is fed, in registers. `topk_stream` makes it.
template <kernel_team Team, class Key, class Values, int MostK, class Order, class Registry>
class running_topk {
  static constexpr bool counts = detail::are_indices<Values>;
  using value = detail::value_type_of<Values>;
  /// Room for `k`, for a tile's best `k`, and for as many again between two prunings.
  static constexpr int kept_items = detail::ceil_div(3 * MostK, Team::size);

 public:
  /// The problems of `feed` and `best` with arguments of these types, for `explain` and `temp_storage_for`.
  template <thread_items Keys, class... Options>
  using feed_problem =
      topk_feed_problem<Team, Key, value, detail::item_count<Keys>, Order, MostK, kept_items,
                        detail::option_set<Options...>::template has<option_kind::valid_items>, Registry>;
  template <class... Options>
  using best_problem =
      topk_problem<Team, Key, value, kept_items, Order,
                   detail::topk_traits_for<Team, kept_items, value, valid_items_t<>, Options...>(MostK), Registry>;

  COOP_DEVICE running_topk(const Team& team, int k, const Order& order) : team_{team}, order_{order}, k_{k} {}

  /// The next tile of a stream of keys alone, or of keys with `indices`, which count the valid items fed so far.
  template <thread_items Keys, class... Options>
    requires(counts || cuda::std::is_same_v<Values, no_value>)
  COOP_DEVICE void feed(const Keys& keys, Options&&... options) {
    auto values = detail::values_of<detail::item_count<Keys>>(team_, Values{});
    if constexpr (counts) {
      const int count = detail::valid_items_in<detail::item_count<Keys>>(team_, options...);
      if (count > INT32_MAX - fed_) hardware::trap("coop: a stream's indices end at 2^31. Feed 64-bit values instead");
      for (int& index : values) index = static_cast<int>(static_cast<unsigned>(index) + fed_);
      fed_ += count;
    }
    feed_pairs(keys, values, options...);
  }

  /// The next tile of a stream with values.
  template <thread_items Keys, thread_items GivenValues, class... Options>
    requires(!counts && !cuda::std::is_same_v<Values, no_value>)
  COOP_DEVICE void feed(const Keys& keys, const GivenValues& values, Options&&... options) {
    feed_pairs(keys, values, options...);
  }

  /// What `topk_keys` or `topk_pairs` would give for all the items so far. The stream can go on afterwards.
  template <class... Options>
  [[nodiscard]] COOP_DEVICE auto best(Options&&... options) const {
    static_assert(
        detail::option_set<Options...>::template are_among<option_kind::unordered, option_kind::temp_storage>(),
        "coop: best takes only unordered and a temp_storage");
    best_problem<cuda::std::remove_cvref_t<Options>...> problem{team_,  kept_.keys,  kept_.values,
                                                                order_, kept_.count, k_};
    const auto result = detail::select_and_pad<counts>(problem, options...);
    if constexpr (cuda::std::is_same_v<Values, no_value>) {
      return result.keys;
    } else {
      return result;
    }
  }

 private:
  template <class Keys, class GivenValues, class... Options>
  COOP_DEVICE void feed_pairs(const Keys& keys, const GivenValues& values, Options&... options) {
    constexpr int items = detail::item_count<Keys>;
    static_assert(cuda::std::is_same_v<detail::item_type<Keys>, Key> &&
                      cuda::std::is_same_v<detail::item_type<GivenValues>, value>,
                  "coop: a stream is fed the types of keys and values that it was made for");
    static_assert(
        detail::option_set<Options...>::template are_among<option_kind::valid_items, option_kind::temp_storage>() &&
            !detail::has_sentinel<Options...>,
        "coop: feed takes only valid_items without a sentinel, and a temp_storage");
    feed_problem<Keys, Options...> problem{team_,
                                           detail::to_thread_data(keys),
                                           detail::values_of<items>(team_, values),
                                           order_,
                                           detail::valid_items_in<items>(team_, options...),
                                           k_,
                                           &kept_};
    if (k_ > 0) detail::solve_with(problem, options...);
  }

  Team team_;
  Order order_;
  int k_;
  int fed_ = 0;
  topk_candidates<Key, value, kept_items> kept_ = detail::zeroed<topk_candidates<Key, value, kept_items>>();
};

/// A stream that keeps the `k` greatest keys, and their `Values`: a type, `indices_t`, or none.
template <item Key, item Values = no_value, kernel_group Group, topk_count Count, class... Options>
[[nodiscard]] COOP_DEVICE auto topk_stream(const Group& group, Count k, const Options&... options) {
  using team = typename Group::team_type;
  constexpr int most_k = detail::k_of<Count>::most;
  static_assert(most_k >= 0 && most_k != detail::unbounded,
                "coop: a stream keeps its items in registers, so its k is coop::fixed<k> or coop::at_most<bound>(k)");
  static_assert(
      includes(team_kind::lanes | team_kind::warps | team_kind::block, team::kind) && has_scratch<team>,
      "coop: a stream needs a block, or a fixed number of its warps or a power of two of its lanes. Make a warp "
      "from its block: coop::this_warp warp{block}");
  static_assert(
      detail::option_set<Options...>::template are_among<option_kind::smallest, option_kind::by, option_kind::use>(),
      "coop: topk_stream takes only smallest, by and use");
  const int count = detail::k_of<Count>::value(k);
  if (count < 0 || count > most_k) hardware::trap("coop: k is negative, or exceeds the bound in at_most");
  return running_topk<team, Key, Values, detail::max_of(most_k, 1), detail::best_first_type<Key, Options...>,
                      detail::registry_in<Options...>>{group.team(), count, detail::best_first<Key>(options...)};
}

}  // namespace coop
