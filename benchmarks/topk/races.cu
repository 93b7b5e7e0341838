// The rows device.topk and device.topk.rows. Inputs are made and results checked on the GPU.
#include <filesystem>
#include <fstream>
#include <memory>

#include "../gpu.hpp"
#include "../race.hpp"
#include "contest.hpp"

namespace bench {
namespace topk {
namespace {

using coop::testing::buffer;
using code = unsigned long long;
constexpr int threads = 256;
constexpr int most_results = 1 << 22;
constexpr int vocabulary = 50257;

__device__ std::int64_t own_position() { return (std::int64_t{blockIdx.x} * threads) + threadIdx.x; }
unsigned blocks_for(std::int64_t count) { return static_cast<unsigned>((count + threads - 1) / threads); }

/// Rises with the key, which is no NaN.
template <class Key>
__device__ code code_of(Key key) {
  if constexpr (std::is_integral_v<Key>) {
    return key;
  } else {
    const auto bits = static_cast<int>(__float_as_uint(static_cast<float>(key) + 0.0F));
    return (1LL << 32U) + (bits < 0 ? -(bits & INT32_MAX) : bits);
  }
}

template <class Key>
__global__ void make_input(Key* keys, shape given, distribution drawn, int* begins, int* ends, int* result_offsets) {
  const std::int64_t position = own_position();
  if (position <= given.rows) {
    const auto row = static_cast<int>(position);
    begins[row] = row * given.width;
    ends[row] = begins[row] + given.length(row);
    result_offsets[row] = row * given.k;
  }
  if (position >= given.items()) return;
  using number = std::conditional_t<std::is_integral_v<Key>, Key, float>;
  keys[position] = static_cast<Key>(draw_at<number>(drawn, position, position % given.width, given.width));
}

/// Each result must be its own key of its row, and in order if that was asked for.
template <class Key>
__global__ void mark_results(topk_call call, unsigned* marks, code* worst, unsigned* faults) {
  const std::int64_t slot = own_position();
  if (slot >= call.results()) return;
  const auto row = static_cast<int>(slot / call.k);
  const auto* found = static_cast<const Key*>(call.keys_out) + slot;
  const int index = call.indices_out[slot];
  const int position = call.begins[row] + index;
  const unsigned bit = 1U << (position % 32U);
  if (index < 0 || index >= call.length(row) ||
      code_of(static_cast<const Key*>(call.keys)[position]) != code_of(*found) ||
      (atomicOr(marks + (position / 32), bit) & bit) != 0 ||
      (call.is_sorted && slot % call.k != 0 && code_of(found[-1]) < code_of(*found))) {
    atomicAdd(faults, 1);
  }
  atomicMin(worst + row, code_of(*found));
}

template <class Key>
__global__ void find_better(topk_call call, const unsigned* marks, const code* worst, unsigned* faults) {
  const std::int64_t position = own_position();
  const auto row = static_cast<int>(position / call.width);
  if (row >= call.rows || position >= call.ends[row] || (marks[position / 32] >> (position % 32)) % 2 == 1) return;
  if (code_of(static_cast<const Key*>(call.keys)[position]) > worst[row]) atomicAdd(faults, 1);
}

struct arena {
  buffer<std::uint64_t> keys{std::size_t{1} << 28U};
  buffer<int> begins{most_results};
  buffer<int> ends{most_results};
  buffer<int> result_offsets{most_results};
  buffer<std::uint64_t> keys_out{most_results};
  buffer<int> indices_out{most_results};
  buffer<std::byte> scratch{std::size_t{1} << 30U};

  static const arena& one() {
    static const arena only;
    return only;
  }

  [[nodiscard]] topk_call call_for(const shape& given) const {
    return {given,           keys.data(),        begins.data(),  ends.data(),   result_offsets.data(),
            keys_out.data(), indices_out.data(), scratch.data(), scratch.size()};
  }

  void prepare(const shape& given, distribution drawn) const {
    with_key_type(given.key, [&]<class Key>(Key /*tag*/) {
      coop::testing::launch(make_input<Key>, blocks_for(given.items() + 1), threads,
                            reinterpret_cast<Key*>(keys.data()), given, drawn, begins.data(), ends.data(),
                            result_offsets.data());
    });
  }
};

bool is_correct(const entrant& contender, const shape& given) {
  const topk_call call = arena::one().call_for(given);
  check(cudaMemset(call.indices_out, 0xA5, sizeof(int) * given.results()), "poison the output");
  contender.untimed ? contender.untimed(call) : contender.timed(call);
  const buffer<code> worst{std::vector(given.rows, ~code{0})};
  const buffer<unsigned> faults{std::vector{0U}};
  auto* marks = reinterpret_cast<unsigned*>(call.scratch);
  check(cudaMemset(marks, 0, (given.items() / 8) + sizeof(unsigned)), "clear the marks");
  with_key_type(given.key, [&]<class Key>(Key /*tag*/) {
    coop::testing::launch(mark_results<Key>, blocks_for(given.results()), threads, call, marks, worst.data(),
                          faults.data());
    coop::testing::launch(find_better<Key>, blocks_for(given.items()), threads, call, marks, worst.data(),
                          faults.data());
  });
  return faults.to_host()[0] == 0;
}

race race_on(const std::string& row, const shape& given, distribution drawn, column counts_toward) {
  constexpr const char* key_names[] = {"f32", "bf16", "u64"};
  std::size_t bytes = 0;
  for (int index = 0; index < given.rows; ++index) bytes += given.length(index) * given.key_bytes();
  race made{row,
            std::to_string(given.rows) + (given.is_ragged ? "x_up_to_" : "x") + std::to_string(given.width) + "/k" +
                std::to_string(given.k) + "/" + key_names[static_cast<int>(given.key)] +
                (given.is_sorted ? "" : "_unordered"),
            std::string{distribution_names[static_cast<int>(drawn)]},
            counts_toward,
            bytes,
            [=] { arena::one().prepare(given, drawn); },
            {}};
  for (const entrant& contender : entrants()) {
    if (!contender.takes(given)) continue;
    made.runners.push_back({contender.name, [=] { return is_correct(contender, given); },
                            [=] {
                              flush_cache();
                              return time_on_device([&] { contender.timed(arena::one().call_for(given)); });
                            }});
    if (!contender.scratch_bytes) continue;
    made.runners.back().scratch_share = [=] {
      return static_cast<double>(contender.scratch_bytes(arena::one().call_for(given))) / static_cast<double>(bytes);
    };
  }
  return made;
}

void add_whole_arrays(std::vector<race>& races) {
  for (const key_kind key : {key_kind::f32, key_kind::bf16, key_kind::u64}) {
    const distribution usual = key == key_kind::u64 ? distribution::uniform : distribution::normal;
    for (const int k : {32, 2048, 32768}) {
      for (const int count : {1 << 20, 1 << 24, 1 << 28, 70'001, 50'000'017})
        races.push_back(
            race_on("device.topk", {1, count, k, key}, usual, count % 2 == 0 ? column::target : column::inputs));
    }
    for (std::size_t index = 0; index < distribution_names.size(); ++index) {
      const auto drawn = static_cast<distribution>(index);
      if (drawn != usual) races.push_back(race_on("device.topk", {1, 1 << 24, 2048, key}, drawn, column::inputs));
    }
  }
}

void add_rows(std::vector<race>& races) {
  constexpr shape shapes[] = {{65536, 256, 8},
                              {16384, 896, 16},
                              {4096, 4096, 64},
                              {1000, 10000, 100},
                              {1, 131072, 50},
                              {64, 131072, 50},
                              {64, 131072, 2048},
                              {256, 151936, 1024},
                              {1024, 32768, 2048},
                              {10, 1'000'000, 256},
                              {.rows = 64, .width = 131072, .k = 2048, .is_ragged = true}};
  for (shape given : shapes) {
    for (const distribution drawn : {distribution::few_distinct, distribution::sorted})
      races.push_back(race_on("device.topk.rows", given, drawn, column::inputs));
    for (const bool is_sorted : {false, true}) {
      given.is_sorted = is_sorted;
      races.push_back(race_on("device.topk.rows", given, distribution::normal, column::target));
    }
  }
}

void add_logits(std::vector<race>& races, const std::string& path) {
  const auto bytes = std::filesystem::file_size(path);
  if (bytes == 0 || bytes % (vocabulary * sizeof(float)) != 0)
    throw coop::error{path + " does not hold rows of 50,257 floats, as benchmarks/topk/with_torch.py writes them"};
  const auto logits = std::make_shared<std::vector<float>>(bytes / sizeof(float));
  if (!std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(logits->data()),
                                                  static_cast<std::streamsize>(bytes)))
    throw coop::error{"cannot read " + path};
  logits->resize(std::min<std::size_t>(logits->size(), 1024 * vocabulary));
  for (const int rows : {1, 64, 1024}) {
    const shape given{.rows = rows, .width = vocabulary, .k = 50, .is_sorted = true};
    races.push_back(race_on("device.topk.rows", given, distribution::normal, column::inputs));
    races.back().input = "logits";
    races.back().prepare = [=] {
      arena::one().prepare(given, distribution::normal);
      upload(arena::one().keys.data(), *logits, given.items());
    };
  }
}

}  // namespace
}  // namespace topk

std::vector<race> topk_races(const std::string& logits) {
  std::vector<race> races;
  topk::add_whole_arrays(races);
  topk::add_rows(races);
  if (!logits.empty()) topk::add_logits(races, logits);
  return races;
}

}  // namespace bench
