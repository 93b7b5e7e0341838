// Long rows, on which many blocks work. In each round, one block sets two bars from a sample, and then all sift: the
// sure entries are chosen, and the open ones are listed for the next round. The exact counts then show whether the
// sample was right. If not, the round is as if it had never been.
#pragma once

#include <coop/backends/device_topk/list_block.cuh>
#include <coop/backends/device_topk/rows.cuh>
#include <coop/backends/device_topk/sift.cuh>

namespace coop::detail {

using tally = unsigned long long;

struct tally_clearer {
  tally* tallies;

  COOP_DEVICE void operator()(int64_t index) const { tallies[index] = 0; }
};

/// What is left to do for a row: choose `wanted` of `count` entries, which are the row's own if there is no list.
template <class Entry>
struct selection_task {
  const Entry* list;
  int64_t count;
  int wanted;
  int settled;  ///< The entries that were chosen already.

  COOP_DEVICE static selection_task of(const topk_row& row) { return {nullptr, row.items.count, row.wanted, 0}; }
};

/// A split row's blocks, and the room of its two lists, which take turns.
struct split_space {
  int parts;
  int64_t rooms[2];

  [[nodiscard]] COOP_HOST_DEVICE int64_t entries() const { return rooms[0] + rooms[1]; }
};

template <class Entry>
struct split_row {
  int64_t index;
  int64_t begin;
  split_space space;
  Entry* lists;
  selection_task<Entry> task;
  bool is_sifting;
  bool has_sure_bar;
  Entry bars[2];     ///< Of the sure entries, and of the open ones.
  tally tallies[2];  ///< Of the same.

  [[nodiscard]] COOP_DEVICE int64_t room_after(const Entry* list) const { return space.rooms[list == lists ? 1 : 0]; }
  [[nodiscard]] COOP_DEVICE int64_t room() const { return room_after(task.list); }
  [[nodiscard]] COOP_DEVICE Entry* target() const { return task.list == lists ? lists + space.rooms[0] : lists; }

  [[nodiscard]] COOP_DEVICE selection_task<Entry> outcome() const {
    const auto sure = static_cast<int64_t>(tallies[0]);
    const auto open = static_cast<int64_t>(tallies[1]);
    if (!is_sifting || sure > task.wanted || sure + open < task.wanted || open > room()) return task;
    return {target(), open, task.wanted - static_cast<int>(sure), task.settled + static_cast<int>(sure)};
  }
};

/// How rows are split, and where their state is. Segments draw their parts and lists from pools, and one that finds
/// too little left, as where they overlap, is not split.
template <class Entry>
struct split_rows {
  int64_t shortest = INT64_MAX;
  int64_t part_items;
  int most_wanted;
  int longest_alone;  ///< A row or list of up to this many entries needs no round.
  int most_rows;
  int key_bytes;
  Entry* chosen;  ///< `most_wanted` for each row. It is null if a block can finish any k.
  split_row<Entry>* states;
  Entry* lists;
  split_space of_rows;
  // For segments only. A state is at the index of its first part.
  int64_t most_parts;
  int64_t most_entries;
  tally* used;  ///< Parts, then entries.
  int* state_of_segment;
  int* state_of_part;

  [[nodiscard]] COOP_DEVICE Entry* chosen_of(int64_t row) const {
    return chosen == nullptr ? nullptr : chosen + (row * most_wanted);
  }

  /// Null if the row is not split.
  [[nodiscard]] COOP_DEVICE split_row<Entry>* state_of(const topk_row& row) const {
    if (row.items.count < shortest) return nullptr;
    const int64_t index = used == nullptr ? row.index : state_of_segment[row.index];
    return index < 0 ? nullptr : states + index;
  }

  /// The number of open entries for which a larger sample is not worth drawing.
  template <class Shape>
  [[nodiscard]] COOP_HOST_DEVICE float goal() const {
    return static_cast<float>(min_of<int64_t>(Shape::most_k + (2 * int64_t{most_wanted}), Shape::capacity));
  }

  /// The entries that lists may take for `count` keys in `rows` rows: 1.5% of their bytes, a share of 3 MiB, and a
  /// little for each result.
  [[nodiscard]] COOP_HOST_DEVICE float budget(int64_t count, int64_t wanted, int rows = 1) const {
    const float bytes = (0.015F * static_cast<float>(count * key_bytes)) + (0x3p20F * rows / most_rows);
    return (bytes / sizeof(Entry)) + ((chosen == nullptr ? 1.5F : 0.5F) * static_cast<float>(wanted));
  }

  template <class Shape>
  [[nodiscard]] COOP_HOST_DEVICE sample_plan widest_plan(int64_t count, int64_t wanted) const {
    const auto most = static_cast<int>(min_of<int64_t>(min_of(wanted, count / 2), INT32_MAX));
    return Shape::odds(chosen != nullptr).plan(count, most, goal<Shape>(), max_of(budget(count, most), goal<Shape>()));
  }

  template <class Shape>
  [[nodiscard]] COOP_HOST_DEVICE split_space space_for(int64_t length, int64_t wanted) const {
    split_space space{static_cast<int>(max_of(length / part_items, min_of(wanted, length) / Shape::most_k) + 1), {}};
    COOP_UNROLL
    for (int64_t& room : space.rooms) {
      if (length <= longest_alone) break;
      room = min_of(length, static_cast<int64_t>(widest_plan<Shape>(length, wanted).most_open) + 1);
      length = room;
    }
    return space;
  }
};

template <class Kind, architecture Arch>
class bar_setter : list_block<Kind, Arch> {
  using base = list_block<Kind, Arch>;
  using entry = typename Kind::entry;
  using reader = typename Kind::reader;
  using base::block;

 public:
  using base::threads;
  static constexpr cuda::std::size_t shared_bytes = base::bytes_with(0);

  COOP_DEVICE void set_bars(const reader& keys, const topk_row& row, const split_rows<entry>& split, int round) const {
    if (round == 0 && split.used != nullptr) {
      if (block.rank() < warp_size) take_from_pools(row, split);
      block.sync();
    }
    split_row<entry>* state = split.state_of(row);
    if (state == nullptr) return;
    if (round == 0 && split.used == nullptr && block.rank() == 0)
      start(*state, row, split.of_rows, split.lists + (row.index * split.of_rows.entries()));
    const auto task = round == 0 ? selection_task<entry>::of(row) : state->outcome();
    block.sync();
    const bool is_sifting = task.wanted > 0 && task.count > split.longest_alone;
    if (block.rank() == 0) {
      state->task = task;
      state->is_sifting = is_sifting;
      state->tallies[0] = state->tallies[1] = 0;
    }
    if (!is_sifting) return;

    const auto room = static_cast<float>(state->room_after(task.list));
    const sample_plan plan = base::odds(split.chosen != nullptr)
                                 .plan(task.count, task.wanted, min_of(split.template goal<base>(), room), room);
    const auto sample = base::draw({keys, task.list, row.items.begin, task.count}, plan, seed_for(row.index, round));
    if (block.rank() == 0) state->has_sure_bar = plan.sure_rank != 0;
    COOP_NO_UNROLL
    for (int side = plan.sure_rank == 0 ? 1 : 0; side < 2; ++side) {
      const entry bar = base::nth.bar_for(sample, side == 0 ? plan.sure_rank : plan.last_rank);
      if (block.rank() == 0) state->bars[side] = bar;
    }
  }

 private:
  COOP_DEVICE static void start(split_row<entry>& state, const topk_row& row, const split_space& space, entry* lists) {
    state.index = row.index;
    state.begin = row.items.begin;
    state.space = space;
    state.lists = lists;
  }

  COOP_DEVICE void take_from_pools(const topk_row& row, const split_rows<entry>& split) const {
    const auto warp = lanes_of<warp_size>(block);
    const split_space space = split.template space_for<base>(row.items.count, split.most_wanted);
    const tally amount = warp.rank() == 0 ? space.parts : space.entries();
    const auto first =
        static_cast<int64_t>(warp.rank() < 2 ? hardware::fetch_add(split.used + warp.rank(), amount) : 0);
    const int64_t first_part = warp.shuffle(first, 0);
    const int64_t first_entry = warp.shuffle(first, 1);
    const bool fits =
        first_part + space.parts <= split.most_parts && first_entry + space.entries() <= split.most_entries;
    const int index = fits ? static_cast<int>(first_part) : -1;
    for (int64_t part = first_part + warp.rank(); part < min_of(first_part + space.parts, split.most_parts);
         part += warp_size) {
      split.state_of_part[part] = index;
    }
    if (warp.rank() != 0) return;
    split.state_of_segment[row.index] = index;
    if (fits) start(split.states[index], row, space, split.lists + first_entry);
  }
};

/// Gathers its survivors in shared memory, so that it takes only two global atomics to place them all.
template <class Kind, architecture Arch>
class part_sifter : public list_shape<Kind, Arch> {
  using shape = list_shape<Kind, Arch>;
  using entry = typename Kind::entry;
  using reader = typename Kind::reader;
  static constexpr int held = 2 * shape::most_k;

  /// Where the sure entries go, or the open ones.
  struct outlet {
    entry* list;
    tally room;
    tally first;  ///< This block's share starts here,
    word count;   ///< and has this many so far.
  };

  struct notes {
    entry list[held];
    outlet outlets[2];
    entry sure_bar;
    bool has_sure_bar;
    word size;
  };

 public:
  static constexpr cuda::std::size_t shared_bytes = sizeof(notes);
  static constexpr int blocks = shape::blocks_for(shared_bytes);

  COOP_DEVICE static void run(const reader& keys, const split_rows<entry>& split) {
    int index = own_block() / max_of(split.of_rows.parts, 1);
    int part = own_block() - (index * split.of_rows.parts);
    if (split.used != nullptr) {
      index = static_cast<tally>(own_block()) < split.used[0] ? split.state_of_part[own_block()] : -1;
      part = own_block() - index;
    }
    if (index < 0 || !split.states[index].is_sifting) return;
    part_sifter{split.states[index]}.sift_part(keys, split.chosen_of(split.states[index].index), part);
  }

 private:
  COOP_DEVICE explicit part_sifter(split_row<entry>& state) : state_{state} {}

  COOP_DEVICE void sift_part(const reader& keys, entry* chosen, int part) const {
    const auto task = state_.task;
    if (block_.rank() == 0) {
      notes_.outlets[0] = {chosen + task.settled, static_cast<tally>(task.wanted), 0, 0};
      notes_.outlets[1] = {state_.target(), static_cast<tally>(state_.room()), 0, 0};
      notes_.has_sure_bar = state_.has_sure_bar;
      if (state_.has_sure_bar) notes_.sure_bar = state_.bars[0];
      notes_.size = 0;
    }
    const entry_source<reader> source{keys, task.list, state_.begin, task.count};
    const entry bar = state_.bars[1];
    const int parts = state_.space.parts;
    block_.sync();
    sift<shape::policy.load_modifier>(block_, source, bar, part, parts, [&](const entry& one) {
      const word place = hardware::fetch_add(&notes_.size, 1U);
      if (place < held) {
        notes_.list[place] = one;
      } else if (is_sure(keys, one)) {
        // With one address in each branch, the compiler joins a warp's atomics.
        put(one, 0, hardware::fetch_add(&state_.tallies[0], tally{1}));
      } else {
        put(one, 1, hardware::fetch_add(&state_.tallies[1], tally{1}));
      }
    });
    block_.sync();
    hand_in(keys, static_cast<int>(min_of<word>(notes_.size, held)));
  }

  COOP_DEVICE void hand_in(const reader& keys, int size) const {
    // A broken comparator may not give the same answer twice, so each is remembered.
    static_assert(held <= 32 * shape::threads);
    word sure = 0;
    COOP_NO_UNROLL
    for (int place = block_.rank(); place < size; place += shape::threads)
      sure |= word{is_sure(keys, notes_.list[place])} << (place / shape::threads);
    word next_sure = sure == 0 ? 0 : hardware::fetch_add<word>(&notes_.outlets[0].count, hardware::count_ones(sure));
    block_.sync();
    const word all_sure = notes_.outlets[0].count;
    const tally count = block_.rank() == 0 ? all_sure : size - all_sure;
    if (block_.rank() < 2 && count != 0)
      notes_.outlets[block_.rank()].first = hardware::fetch_add(&state_.tallies[block_.rank()], count);
    block_.sync();
    COOP_NO_UNROLL
    for (int place = block_.rank(); place < size; place += shape::threads, sure >>= 1U) {
      const int side = sure % 2 == 1 ? 0 : 1;
      const word own = side == 0       ? next_sure++
                       : all_sure == 0 ? place
                                       : hardware::fetch_add(&notes_.outlets[1].count, 1U);
      put(notes_.list[place], side, notes_.outlets[side].first + own);
    }
  }

  [[nodiscard]] COOP_DEVICE bool is_sure(const reader& keys, const entry& one) const {
    return notes_.has_sure_bar && !keys.before()(notes_.sure_bar, one);
  }

  COOP_DEVICE void put(const entry& one, int side, tally place) const {
    if (place < notes_.outlets[side].room) hardware::in_global_memory(notes_.outlets[side].list)[place] = one;
  }

  split_row<entry>& state_;
  typename shape::team block_{hardware::thread_index().x};
  notes& notes_ = *reinterpret_cast<notes*>(hardware::dynamic_shared());
};

template <class Kind>
using own_bar_setter = bar_setter<Kind, kernel_architecture<Kind>()>;
template <class Kind>
using own_part_sifter = part_sifter<Kind, kernel_architecture<Kind>()>;

template <class Kind, class Layout>
__global__ void __launch_bounds__(own_bar_setter<Kind>::threads, 1)
    set_bars(topk_rows<Layout> rows, row_choice choice, typename Kind::reader keys,
             split_rows<typename Kind::entry> split, int round) {
  follow_chain();
  rows.template for_each<true>(block_team<own_bar_setter<Kind>::threads>{hardware::thread_index().x}, choice,
                               [&](const topk_row& row) { own_bar_setter<Kind>{}.set_bars(keys, row, split, round); });
}

template <class Kind>
__global__ void __launch_bounds__(own_part_sifter<Kind>::threads, own_part_sifter<Kind>::blocks)
    sift_parts(typename Kind::reader keys, split_rows<typename Kind::entry> split) {
  follow_chain();
  own_part_sifter<Kind>::run(keys, split);
}

}  // namespace coop::detail
