// The rows device.merge_sort and device.radix_sort.
#include <format>
#include <map>
#include <ranges>

#include "../race.hpp"
#include "trial.hpp"

namespace bench {
namespace device_sort {
namespace {

auto& entries() {
  static std::array<std::map<std::string, entry>, workloads.size()> all;
  return all;
}

race race_on(const trial& held, column counts_toward, const std::map<std::string, entry>& calls) {
  const workload& work = held.work;
  race made{work.sort == family::merge ? "device.merge_sort" : "device.radix_sort",
            std::format("{}/{}", held.count, name_of(work)),
            std::string{distribution_names[static_cast<int>(held.shape)]},
            counts_toward,
            2 * held.data_bytes(),
            [=] { held.prepare(); },
            {}};
  for (const auto& call : calls) {
    const entry sort = call.second;
    made.runners.push_back({call.first, [=] { return held.is_correct(sort); }, [=] { return held.seconds(sort); },
                            [=] { return static_cast<double>(held.scratch_bytes(sort)) / held.data_bytes(); }});
  }
  return made;
}

}  // namespace

void enter(int workload_index, const std::string& name, entry call) { entries()[workload_index][name] = call; }

}  // namespace device_sort

std::vector<race> device_sort_races() {
  using namespace device_sort;
  std::vector<race> races;
  for (const auto& [work, calls] : std::views::zip(workloads, entries())) {
    const auto add = [&](std::int64_t count, distribution shape, column counts_toward) {
      if (const trial held{work, count, shape}; held.fits_gpu()) races.push_back(race_on(held, counts_toward, calls));
    };
    for (const int power : {16, 20, 24, 28}) {
      for (std::size_t shape = 0; shape < distribution_names.size(); ++shape) {
        add(1 << power, static_cast<distribution>(shape), shape == 0 ? column::target : column::inputs);
      }
    }
    for (const int count : {1000, 20'000, 300'001, 1'700'000, 5'000'011, 70'000'003}) {
      add(count, distribution::uniform, column::inputs);
    }
    if (work.key != key_kind::u32 || work.pairs) continue;
    for (const int power : {25, 26, 27, 29, 30, 31})
      add(std::int64_t{1} << power, distribution::uniform, column::inputs);
  }
  return races;
}

}  // namespace bench
