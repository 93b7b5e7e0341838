// The one read of the input: finding the entries that reach a bar.
#pragma once

#include <coop/backends/device_topk/entries.cuh>
#include <coop/backends/steps/gather.cuh>

namespace coop::detail {

template <class Reader>
concept sifts_in_vectors =
    coded_entries<Reader> && has_key_format<decltype(Reader::order)> &&
    cuda::std::is_pointer_v<decltype(Reader::keys)> && sizeof(typename Reader::key) <= sizeof(word);

/// Short keys come too fast to be ranked one by one. Their bits are tested as they are, and only those that pass become
/// entries.
template <sifts_in_vectors Reader, int Threads, cache_hint Hint>
class vector_sifter {
  using key = typename Reader::key;
  using code = typename Reader::code;
  using vector = words<4>;
  static constexpr int key_bits = 8 * sizeof(key);
  static constexpr int word_keys = 32 / key_bits;
  static constexpr int vector_keys = sizeof(vector) / sizeof(key);
  /// A thread has a bit for each of its keys.
  static constexpr int thread_vectors = min_of(4, 32 / vector_keys);
  static constexpr int tile_vectors = thread_vectors * Threads;
  static constexpr int tile_keys = tile_vectors * vector_keys;
  using share = strided_share<thread_vectors, Threads>;

  /// The patterns that pass, at the top of a word, where the bits below a key do not matter.
  class bit_test {
   public:
    COOP_DEVICE bit_test(const Reader& reader, code last_rank) {
      const auto runs = reader.order.format().bits_up_to(last_rank);
      COOP_UNROLL
      for (int run = 0; run < 2; ++run) {
        first_[run] = word{runs.first[run]} << (32 - key_bits);
        count_[run] = word{runs.count[run]} << (32 - key_bits);
      }
    }

    [[nodiscard]] COOP_DEVICE bool passes(word top) const {
      return (static_cast<int>(top - first_[0] < count_[0]) | static_cast<int>(top - first_[1] < count_[1])) != 0;
    }

   private:
    word first_[2];
    word count_[2];
  };

 public:
  template <class Keep>
  COOP_DEVICE static void run(const block_team<Threads>& block, const entry_source<Reader>& source,
                              typename Reader::entry bar, int part, int parts, Keep keep) {
    const Reader& reader = source.reader;
    const auto address = reinterpret_cast<cuda::std::uintptr_t>(reader.keys + source.begin);
    const auto head = min_of<int64_t>((0 - address) % sizeof(vector) / sizeof(key), source.count);
    const int64_t body = source.begin + head;
    const int64_t vectors = (source.count - head) / vector_keys;
    const int64_t loose = block.rank() + (block.rank() < head ? 0 : vectors * vector_keys);
    if (part == 0 && loose < source.count) keep(reader.at(source.begin + loose));

    const auto* memory = reinterpret_cast<const vector*>(reader.keys + body);
    const auto full_tiles = static_cast<int>(vectors / tile_vectors);
    const auto last_vectors = static_cast<int>(vectors % tile_vectors);
    const auto size_of = [&](int tile) {
      return tile < full_tiles ? tile_vectors : tile == full_tiles ? last_vectors : 0;
    };
    const int tiles = full_tiles + (last_vectors != 0 ? 1 : 0);
    // Beyond the bar's own position, a key that equals it is too late.
    const auto bar_offset = max_of<cuda::std::uint64_t>(Reader::position_of(bar), body) - body;
    const auto tiles_with_ties = static_cast<int>(min_of<cuda::std::uint64_t>((bar_offset / tile_keys) + 1, tiles));

    int tile = part;
    COOP_NO_UNROLL
    for (code stricter = 0; stricter < 2 && stricter <= Reader::rank_of(bar); ++stricter) {
      const bit_test test{reader, static_cast<code>(Reader::rank_of(bar) - stricter)};
      COOP_NO_UNROLL
      for (; tile < (stricter == 0 ? tiles_with_ties : tiles); tile += parts) {
        const share own{block.rank(), size_of(tile)};
        const auto loaded = own.template load<Hint>(memory + (int64_t{tile} * tile_vectors));
        prefetch<tile_vectors>(block, memory + (int64_t{tile + parts} * tile_vectors), size_of(tile + parts));
        sift_tile(reader, own, loaded, test, body + (int64_t{tile} * tile_keys), keep);
      }
    }
  }

 private:
  template <class Keep>
  COOP_DEVICE static void sift_tile(const Reader& reader, const share& own,
                                    const thread_data<vector, thread_vectors>& loaded, const bit_test& test,
                                    int64_t begin, Keep& keep) {
    int marks = 0;
    COOP_UNROLL
    for (int index = 0; index < thread_vectors * vector_keys; ++index) {
      const word bits = loaded[index / vector_keys][index / word_keys % 4];
      hardware::add_if(test.passes(bits << (32 - (key_bits * (1 + (index % word_keys))))), marks,
                       static_cast<int>(1U << index));
    }
    COOP_NO_UNROLL
    for (auto passing = static_cast<word>(marks); passing != 0; passing &= passing - 1) {
      const auto index = static_cast<unsigned>(hardware::lowest_one(passing));
      const auto which = static_cast<int>(index / vector_keys);
      if (!own.has(which)) break;
      const auto column = make_items<4>([&](int part) {
        return item_at(make_items<thread_vectors>([&](int row) { return loaded[row][part]; }), which);
      });
      const word bits = item_at(column, index / word_keys % 4) >> (index % word_keys * key_bits);
      keep(reader.make(from_bytes<key>(&bits), begin + ((own.position(which) * vector_keys) + (index % vector_keys))));
    }
  }
};

/// Calls `keep(entry)`, in any order, for those that reach `bar` in one of the `parts` of a source.
template <cache_hint Hint, int Threads, class Reader, class Keep>
COOP_DEVICE void sift(const block_team<Threads>& block, const entry_source<Reader>& source,
                      const typename Reader::entry& bar, int part, int parts, Keep keep) {
  const auto try_one = [&](const typename Reader::entry& one, int64_t /*index*/ = 0) {
    if (!source.reader.before()(bar, one)) keep(one);
  };
  if constexpr (sifts_in_vectors<Reader>) {
    if (source.list == nullptr)
      return vector_sifter<Reader, Threads, Hint>::run(block, source, bar, part, parts, try_one);
  }
  source.template for_each<false, 2 * entry_source<Reader>::batch>(block, try_one, part, parts);
}

}  // namespace coop::detail
