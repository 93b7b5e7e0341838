// The row device.any_of: coop's any_of against CUB's DeviceFind, on 32-bit items.
#include <cstdint>
#include <string>

#include <cub/device/device_find.cuh>

#include <coop/any_of.cuh>

#include "../gpu.hpp"
#include "../race.hpp"

namespace bench {
namespace {

struct is_marked {
  __device__ bool operator()(std::uint32_t item) const { return item == 0x01010101U; }
};

constexpr std::size_t scratch_bytes = 1 << 20;

struct search {
  std::int64_t count;
  std::int64_t hit;  ///< Or the count, for none.

  static const std::uint32_t* items() { return reinterpret_cast<const std::uint32_t*>(input_memory()); }
  static std::byte* answer() { return output_memory() + scratch_bytes; }

  void prepare() const {
    check(cudaMemset(input_memory(), 0, count * sizeof(std::uint32_t)), "clear the items");
    if (hit < count)
      check(cudaMemset(input_memory() + (hit * sizeof(std::uint32_t)), 1, sizeof(std::uint32_t)), "mark an item");
  }

  void with_coop() const {
    coop::any_of(coop::device{}, coop::counted(items(), count), coop::counted(reinterpret_cast<bool*>(answer()), 1),
                 is_marked{}, coop::scratch(output_memory(), scratch_bytes));
  }

  void with_cub() const {
    std::size_t bytes = scratch_bytes;
    check(cub::DeviceFind::FindIf(output_memory(), bytes, items(), reinterpret_cast<int*>(answer()), is_marked{},
                                  static_cast<int>(count)),
          "run DeviceFind");
  }

  template <class Answer>
  [[nodiscard]] runner runner_for(const char* name, void (search::*enqueue)() const, Answer expected) const {
    const auto run = [self = *this, enqueue] { (self.*enqueue)(); };
    const auto is_correct = [=] {
      check(cudaMemset(answer(), 0xFF, sizeof(Answer)), "poison the answer");
      run();
      return download<Answer>(answer(), 1)[0] == expected;
    };
    return {name, is_correct, [=] {
              flush_cache();
              return time_on_device(run);
            }};
  }
};

}  // namespace

std::vector<race> search_races() {
  std::vector<race> races;
  for (const std::int64_t count : {1 << 20, 1 << 28, 5'000, 30'000'001}) {
    const std::pair<const char*, std::int64_t> hits[] = {{"first", 0}, {"middle", count / 2}, {"never", count}};
    for (const auto& [where, hit] : hits) {
      const search sought{count, hit};
      races.push_back({"device.any_of",
                       std::to_string(count) + "/u32",
                       where,
                       count % 1024 == 0 ? column::target : column::inputs,
                       hit * sizeof(std::uint32_t),
                       [=] { sought.prepare(); },
                       {sought.runner_for<char>("coop", &search::with_coop, hit < count ? 1 : 0),
                        sought.runner_for("cub_find", &search::with_cub, static_cast<int>(hit))}});
    }
  }
  return races;
}

}  // namespace bench
