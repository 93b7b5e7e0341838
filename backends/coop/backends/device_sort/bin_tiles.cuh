// A faster way to finish tiles of built-in keys, which within a bucket are mostly spread evenly. The others are left
// to `sort_tiles`.
#pragma once

#include <coop/backends/device_sort/sort_tiles.cuh>
#include <coop/backends/device_sort/word_binner.cuh>
#include <coop/backends/merge_sort/comparison_providers.cuh>
#include <coop/backends/merge_sort/tag_network.cuh>

namespace coop::detail {

/// Whether tiles are binned. A block sort that the user has registered for them is never passed over.
template <class Kind, architecture Arch>
COOP_HOST_DEVICE constexpr bool bins_tiles() {
  using sorter = tile_sorter<Kind, Arch>;
  using provider = typename sorter::provider;
  return coded_order<typename Kind::order_type> && sorter::policy.binning_threads > 0 &&
         (cuda::std::is_same_v<provider, providers::tag_network> ||
          cuda::std::is_same_v<provider, providers::shared_merge>);
}

template <class Policies, architecture Arch>
struct binning_shape {
  using sorted_shape = tile_shape<Policies, Arch>;
  static constexpr int threads = max_of(sorted_shape::policy.binning_threads, +warp_size);
  static constexpr int items = ceil_div(sorted_shape::size, 4 * threads) * 4;
  static constexpr int size = threads * items;
  static constexpr cache_hint hint = sorted_shape::hint;
  using team = block_team<threads>;
};

template <class Kind, architecture Arch>
class tile_binner : public binning_shape<typename Kind::policies, Arch> {
  using shape = binning_shape<typename Kind::policies, Arch>;
  using team = typename shape::team;
  using key = typename Kind::key_type;
  using value = typename Kind::value_type;
  using order_type = typename Kind::order_type;
  using code = register_code<order_type>;
  static constexpr int items = shape::items;
  using share_type = grouped_share<shape::threads, items>;
  using group = typename share_type::group;
  using binner = word_binner<shape::threads, items, Arch>;
  using least_pair = least_of_each<code, 2>;

  /// Whether codes will do as the words. Otherwise each word is a tag: a prefix of the code, then the position.
  static constexpr bool is_bare =
      !Kind::has_values && sizeof(code) == sizeof(word) && requires { &order_type::decode; };
  static_assert(team_reduce_bytes<team, pack<code, 2>, least_pair>() <= binner::tile::bytes(2 * warp_size));

  /// Where a tag's item came from, and where it goes.
  struct move {
    word both;

    [[nodiscard]] COOP_DEVICE int origin() const { return static_cast<int>(both & 0xFFFFU); }
    [[nodiscard]] COOP_DEVICE int target() const { return static_cast<int>(both >> 16U); }
  };

 public:
  static constexpr cuda::std::size_t shared_bytes =
      binner::bytes + (is_bare ? 0 : max_of(sizeof(key), sizeof(value)) * shape::size);
  static constexpr int blocks = resident_limit<Arch>((sizeof(code) > 8 ? 256
                                                      : is_bare        ? 1024
                                                                       : 512) /
                                                         shape::threads,
                                                     shape::threads, shared_bytes);

  COOP_DEVICE tile_binner(const team& block, const listed_tile& tile, const sort_places<Kind>& places,
                          const order_type& order)
      : block_{block}, tile_{tile}, from_{places.from(tile.from)}, to_{places.to(tile.to())}, order_{order} {}

  /// Returns false, and has written nothing, if the keys are too crowded.
  [[nodiscard]] COOP_DEVICE bool finish() const {
    auto keys = load(from_.keys + tile_.begin);
    // The tile before may still be leaving.
    block_.sync();
    bins_.clear();
    thread_data<code, items> codes{};
    pack<code, 2> ends = least_pair::identity();
    bool is_ambiguous = false;
    share_.for_each([&](int index, int position) {
      const key own = from_words<key>(keys[index]);
      if constexpr (is_bare) {
        codes[index] = order_.encode(own);
        is_ambiguous |= Kind::stable && !order_type::ties_are_identical && codes[index] != order_.rank(own);
      } else {
        codes[index] = order_.rank(own);
        cells<key>()[position] = {{own}};
      }
      ends = {{min_of(ends[0], codes[index]), ~max_of(~ends[1], codes[index])}};
    });
    if constexpr (is_bare && Kind::stable && !order_type::ties_are_identical) {
      if (block_.any(is_ambiguous)) return false;
    } else if constexpr (shape::threads == warp_size) {
      block_.sync();
    }
    ends = team_reduce<Arch, true, false>(block_, ends, least_pair{}, team::size, bins_.tile_scratch());
    if constexpr (is_bare) {
      return sort_codes(codes, ends[0], ~ends[1] - ends[0]);
    } else {
      return sort_tags(codes, ends[0], ~ends[1] - ends[0]);
    }
  }

 private:
  template <class T>
  [[nodiscard]] COOP_DEVICE pack<T, 1>* cells() const {
    return reinterpret_cast<pack<T, 1>*>(scratch_ + binner::bytes);
  }

  template <class T>
  [[nodiscard]] COOP_DEVICE T cell(int position) const {
    return pack<T, 1>{cells<T>()[position]}[0];
  }

  /// As words, since a `T` may have no default for the groups that are skipped.
  template <class T>
  [[nodiscard]] COOP_DEVICE thread_data<words<words_in<T>>, items> load(const T* first) const {
    return gather<T>([&](const group& own) { return own.template load<shape::hint>(first); });
  }

  template <class T, class Load>
  [[nodiscard]] COOP_DEVICE thread_data<words<words_in<T>>, items> gather(Load load_group) const {
    thread_data<words<words_in<T>>, items> loaded{};
    share_.for_groups([&](int first, const group& own) {
      const auto rows = load_group(own);
      COOP_UNROLL
      for (int row = 0; row < rows.size(); ++row) loaded[first + row] = to_words(rows[row]);
    });
    return loaded;
  }

  [[nodiscard]] COOP_DEVICE bool sort_codes(const thread_data<word, items>& codes, word least, word span) const {
    if (!bins_.template sort<true>(codes, least, span)) return false;
    share_.for_groups([&](int /*first*/, const group& own) {
      own.store(to_.keys + tile_.begin, make_items<share_type::rows>([&](int row) {
                  const word sorted = (&bins_.sorted().at(own.own))[row * binner::row_cells];
                  return order_.decode(static_cast<typename order_type::code>(sorted));
                }));
    });
    return true;
  }

  [[nodiscard]] COOP_DEVICE bool sort_tags(const thread_data<code, items>& codes, code least, code span) const {
    const int position_bits = cuda::std::bit_width(static_cast<unsigned>(tile_.count));
    const int dropped = max_of(static_cast<int>(cuda::std::bit_width(span)) + position_bits - 32, 0);
    const word positions = word{1} << position_bits;
    const auto tag_of = [&](code above_least, int position) {
      return hardware::multiply_add(static_cast<word>(above_least >> dropped), positions, position);
    };
    thread_data<word, items> tags{};
    share_.for_each([&](int index, int position) { tags[index] = tag_of(codes[index] - least, position); });
    if (!bins_.template sort<false>(tags, 0, tag_of(span, tile_.count))) return false;

    thread_data<words<words_in<value>>, items> values{};
    if constexpr (Kind::has_values) {
      values = gather<value>([&](const group& own) {
        return own.template load_values<shape::hint>(from_.values, tile_.begin, tile_.first_index);
      });
    }
    thread_data<move, items> moves{};
    share_.for_groups([&](int first, const group& own) {
      const auto found = find_moves(own, positions, dropped != 0);
      COOP_UNROLL
      for (int row = 0; row < found.size(); ++row) moves[first + row] = found[row];
    });
    deliver(moves, to_.keys);
    if constexpr (Kind::has_values) {
      block_.sync();
      share_.for_each(
          [&](int index, int position) { cells<value>()[position] = {{from_words<value>(values[index])}}; });
      block_.sync();
      deliver(moves, to_.values);
    }
    return true;
  }

  [[nodiscard]] COOP_DEVICE thread_data<move, share_type::rows> find_moves(const group& own, word positions,
                                                                           bool has_prefixes) const {
    const auto tags_from = [&](int position) {
      const word* first = &bins_.sorted().at(position);
      return make_items<share_type::rows>([&](int row) { return first[row * binner::row_cells]; });
    };
    const auto tags = tags_from(own.own);
    auto moves = make_items<share_type::rows>([&](int row) {
      return move{(own.has(row) ? tags[row] & (positions - 1) : 0) + (static_cast<word>(own.position(row)) << 16U)};
    });
    if (!has_prefixes) return moves;

    // The first item has no neighbour to compare with, and so takes the slow road.
    const auto previous = make_items<share_type::rows>([&](int row) {
      return row == 0 ? bins_.sorted().read(max_of(own.own, 1) - 1) : tags_from(own.own + warp_size - 1)[row - 1];
    });
    const auto next = tags_from(own.own + 1);
    COOP_UNROLL
    for (int row = 0; row < share_type::rows; ++row) {
      if (min_of(tags[row] ^ previous[row], tags[row] ^ next[row]) < positions && own.has(row)) {
        moves[row].both += static_cast<word>(displacement(own.position(row), tags[row], positions)) << 16U;
      }
    }
    return moves;
  }

  /// Items that share a prefix are in the order of their positions. Each finds its true place among the others.
  [[nodiscard]] COOP_DEVICE int displacement(int position, word tag, word positions) const {
    const auto code_of = [&](word any) -> code {
      return order_.rank(cell<key>(static_cast<int>(any & (positions - 1))));
    };
    const code own = code_of(tag);
    int moved = 0;
    COOP_NO_UNROLL
    for (int step = -1, other = position - 1; step <= 1; other += step) {
      const word neighbour =
          static_cast<unsigned>(other) < static_cast<unsigned>(tile_.count) ? bins_.sorted().read(other) : ~tag;
      if ((neighbour ^ tag) >= positions) {
        step += 2;
        other = position;
      } else if (const code its = code_of(neighbour); step < 0 ? own < its : its < own) {
        moved += step;
      }
    }
    return moved;
  }

  template <class T>
  COOP_DEVICE void deliver(const thread_data<move, items>& moves, T* array) const {
    const wide_pointer<T> first{array + tile_.begin};
    share_.for_groups([&](int index, const group& own) {
      const auto moved = make_items<share_type::rows>([&](int row) { return cell<T>(moves[index + row].origin()); });
      own.for_each([&](int row, int /*position*/) { first[moves[index + row].target()] = moved[row]; });
    });
  }

  team block_;
  listed_tile tile_;
  typename sort_places<Kind>::source from_;
  typename sort_places<Kind>::target to_;
  const order_type& order_;
  share_type share_{block_.thread, tile_.count};
  cuda::std::byte* scratch_ = hardware::dynamic_shared();
  binner bins_{share_, scratch_};
};

template <class Kind>
using own_tile_binner = tile_binner<Kind, kernel_architecture<Kind>()>;

template <class Kind>
__global__ void __launch_bounds__(own_tile_binner<Kind>::threads, own_tile_binner<Kind>::blocks)
    bin_tiles(tile_list tiles, tile_list crowded, sort_places<Kind> places, typename Kind::order_type order) {
  // Another architecture's policy may be why this kernel exists.
  if constexpr (bins_tiles<Kind, kernel_architecture<Kind>()>()) {
    for_unsorted_tiles<own_tile_binner<Kind>>(tiles, places, [&](const auto& block, const listed_tile& tile) {
      if (!own_tile_binner<Kind>{block, tile, places, order}.finish() && block.rank() == 0) crowded.append(tile);
    });
  }
}

}  // namespace coop::detail
