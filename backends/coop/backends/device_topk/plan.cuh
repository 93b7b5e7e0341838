// The scratch and the launches of a top-k on the whole GPU.
#pragma once

#include <coop/backends/device_sort/staging.cuh>
#include <coop/backends/device_topk/finish_rows.cuh>
#include <coop/backends/device_topk/long_results.cuh>
#include <coop/backends/device_topk/short_rows.cuh>

namespace coop::detail {

template <class Problem, architecture Arch>
class topk_plan {
  using items = typename Problem::items_type;
  using key = typename Problem::key_type;
  using order = typename Problem::order_type;
  using layout = decltype(Problem::layout);
  using keys_type = decltype(Problem::keys_in);
  using architectures = typename Problem::team_type::architectures;
  template <class Reader>
  using kind_for = topk_kind<Reader, typename Problem::policies, typename Problem::registry>;
  static constexpr auto policy = Problem::policies::on(Arch);

 public:
  topk_plan(const Problem& problem, kernel_chain& chain)
      : problem_{problem},
        chain_{chain},
        rows_{problem.layout, problem.count.bound, problem.k, {}},
        results_{problem.keys_out, problem.values_in, problem.values_out, problem.values_are_positions,
                 problem.k.bound},
        most_wanted_{min_of(problem.k.bound, problem.layout.longest)},
        shortest_left_{problem.layout.is_rows ? problem.layout.longest : 0} {
    if (most_wanted_ > INT32_MAX) throw error{"coop: top-k can choose at most 2^31 - 1 items of a row"};
    if (!problem.layout.is_rows || problem.k.stored.first != nullptr)
      rows_.fault = hardware::fault_report_for(problem.team.stream);
  }

  /// Entries are as short as the keys and their number allow.
  void enqueue() {
    using narrow = cuda::std::uint64_t;
    if constexpr (!requires { requires sizeof(typename order::code) <= sizeof(narrow); }) {
      enqueue_with<comparing_reader<key, keys_type, order>>();
    } else if constexpr (sizeof(typename order::code) < sizeof(word)) {
      enqueue_with<coded_reader<key, keys_type, order, narrow>>();
    } else {
      if constexpr (sizeof(typename order::code) == sizeof(word)) {
        if (rows_.extent <= ~word{0}) return enqueue_with<coded_reader<key, keys_type, order, narrow>>();
      }
      enqueue_with<coded_reader<key, keys_type, order, __uint128_t>>();
    }
  }

 private:
  template <class Reader>
  void enqueue_with() {
    using kind = kind_for<Reader>;
    using finisher = row_finisher<kind, Arch>;
    static_assert(finisher::shared_bytes <= hardware::most_shared_bytes(Arch),
                  "coop: the policy's list_bytes needs more shared memory than a block has");
    const Reader keys{problem_.keys_in, problem_.order};
    const int64_t count = rows_.layout.count;
    split_rows<typename Reader::entry> split{};
    split.most_wanted = static_cast<int>(most_wanted_);
    split.key_bytes = sizeof(key);
    if (most_wanted_ > list_shape<kind, Arch>::most_k) {
      split.chosen = chain_.take<typename Reader::entry>(count * most_wanted_);
    } else {
      enqueue_groups();
    }
    chain_.with_own_scratch([&] {
      enqueue_rounds<kind>(keys, split);
      launch_on_rows<finisher>(finish_rows<kind, layout, topk_results<items>>, finisher::threads, shortest_left_,
                               INT64_MAX, keys, split, results_, Problem::is_sorted);
    });
    if (split.chosen == nullptr) return;
    if constexpr (Problem::is_sorted)
      enqueue_entry_sorts<kind, Arch>(chain_, problem_.team, keys, split.chosen, count, most_wanted_);
    enqueue_for_count<architectures>(
        chain_, {count * problem_.k.bound},
        slot_writer<Reader, layout, topk_results<items>>{rows_, keys, split.chosen, most_wanted_, results_});
  }

  void enqueue_groups() {
    // A few segments of unknown lengths are not worth a launch for each size of group.
    constexpr int64_t few_segments = 512;
    if (!rows_.layout.is_rows && rows_.layout.count <= few_segments) return;
    if constexpr (small_item<key> && sizeof(key) <= 16) {
      enqueue_group<group_shape<4, 8, 32>>();
      enqueue_group<group_shape<32, 8, 32>>();
    }
    if constexpr (coded_order<order> && sizeof(key) <= 4) enqueue_group<group_shape<32, 32, 32>>();
    if constexpr (coded_order<order> && sizeof(key) <= 8) {
      enqueue_group<group_shape<128, 8, 128>>();
      enqueue_group<group_shape<256, 16, 128>>();
    }
  }

  template <class Group>
  void enqueue_group() {
    if constexpr (Group::longest <= policy.longest_in_registers) {
      if (most_wanted_ > Group::most_k || shortest_left_ > Group::longest) return;
      launch_on_rows<row_selector<Group, items>>(select_in_groups<Group, items, layout>, Group::team_threads,
                                                 shortest_left_, Group::longest, problem_.keys_in, problem_.order,
                                                 results_);
      shortest_left_ = Group::longest + 1;
    }
  }

  template <class Kind>
  void enqueue_rounds(const typename Kind::reader& keys, split_rows<typename Kind::entry>& split) {
    using setter = bar_setter<Kind, Arch>;
    using sifter = part_sifter<Kind, Arch>;
    const int64_t longest = rows_.layout.longest;
    const int64_t all = rows_.layout.is_rows ? rows_.layout.count * longest : rows_.extent;
    // For a long result, a block cannot sift into its list, and would read what does not fit there several times.
    split.longest_alone = min_of(policy.longest_in_block, split.chosen == nullptr ? INT32_MAX : +sifter::capacity);
    int64_t shortest = all / policy.most_split_rows;
    while (shortest > policy.longest_in_block && !sifter::can_sift(shortest, split.most_wanted)) shortest /= 2;
    shortest = max_of(shortest, split.longest_alone + int64_t{1});
    if (longest < shortest) return;
    split.shortest = shortest;
    const int64_t parts = take_split_space<sifter>(split, all);
    // A round that would not halve a list is not worth its launches.
    for (int64_t left = longest, round = 0, before = INT64_MAX; left > split.longest_alone && left < before / 2;
         ++round) {
      launch_on_rows<setter>(set_bars<Kind, layout>, setter::threads, shortest, INT64_MAX, keys, split,
                             static_cast<int>(round));
      chain_.launch<sifter>(sift_parts<Kind>, parts, keys, split);
      before = cuda::std::exchange(
          left, static_cast<int64_t>(split.template widest_plan<sifter>(left, most_wanted_).mean_open));
    }
  }

  /// Returns a bound on the parts of all rows.
  template <class Sifter, class Entry>
  int64_t take_split_space(split_rows<Entry>& split, int64_t all) {
    constexpr int64_t least_part_items = 16 * Sifter::threads;
    constexpr int64_t most_part_items = int64_t{1} << 30U;
    const int64_t rows = min_of(rows_.layout.count, all / split.shortest);
    split.most_rows = static_cast<int>(rows);
    // Each row's parts are rounded up, and all should still run at once.
    const int64_t resident = hardware::multiprocessors() * Sifter::blocks;
    split.part_items =
        min_of(max_of(all / max_of(resident - rows, resident / 2), least_part_items) + 1, most_part_items);
    if (rows_.layout.is_rows) {
      split.of_rows = split.template space_for<Sifter>(rows_.layout.longest, most_wanted_);
      split.states = chain_.take<split_row<Entry>>(rows);
      split.lists = chain_.take<Entry>(rows * split.of_rows.entries());
      return rows * split.of_rows.parts;
    }
    split.most_parts = (all / split.part_items) + (min_of(all, rows * most_wanted_) / Sifter::most_k) + rows;
    // Lists grow more slowly than their rows, so segments of one length need about the most.
    int64_t for_equals = 0;
    for (int64_t count = rows; count > 0; count = count * 3 / 4)
      for_equals = max_of(for_equals, count * split.template space_for<Sifter>(all / count, most_wanted_).entries());
    const auto allowed = static_cast<int64_t>(split.budget(all, rows * most_wanted_, split.most_rows));
    split.most_entries = max_of(for_equals, min_of(2 * for_equals, allowed));
    split.states = chain_.take<split_row<Entry>>(split.most_parts);
    split.lists = chain_.take<Entry>(split.most_entries);
    split.used = chain_.take<tally>(2);
    split.state_of_segment = chain_.take<int>(rows_.layout.count);
    split.state_of_part = chain_.take<int>(split.most_parts);
    enqueue_for_count<architectures>(chain_, {2}, tally_clearer{split.used});
    return split.most_parts;
  }

  /// Rows of one width get a team each. Of segments, a team looks at several at once, since it may take none.
  template <class Shape, class Kernel, class... Arguments>
  void launch_on_rows(Kernel kernel, int team_threads, int64_t shortest, int64_t longest,
                      const Arguments&... arguments) {
    constexpr int64_t enough_threads = 1 << 20;
    constexpr int64_t most_blocks = 1 << 20;
    if (shortest > rows_.layout.longest) return;
    const int64_t count = rows_.layout.count;
    const int64_t batch = rows_.layout.is_rows ? 1
                                               : min_of<int64_t>(ceil_div(count * team_threads, enough_threads),
                                                                 min_of(team_threads, +warp_size));
    const int64_t blocks = ceil_div(count, batch * (Shape::threads / team_threads));
    chain_.launch<Shape>(kernel, min_of(blocks, rows_.layout.is_rows ? most_blocks : enough_threads / Shape::threads),
                         rows_, {shortest, longest, static_cast<int>(batch)}, arguments...);
  }

  const Problem& problem_;
  kernel_chain& chain_;
  topk_rows<layout> rows_;
  topk_results<items> results_;
  int64_t most_wanted_;
  int64_t shortest_left_;  ///< Shorter rows have been given to groups, or do not exist.
};

}  // namespace coop::detail
