// What the benchmark runs: races, in which contenders do the same work on the same input.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// Which of the summary's columns a race counts toward. The targets apply to the first.
enum class column : unsigned char { target, inputs, memory, latency };

struct runner {
  std::string name;  ///< The one named "coop" is compared with the fastest of the others, leaving out "coop_...".
  std::function<bool()> is_correct;
  std::function<double()> seconds;
  std::function<double()> scratch_share{};  ///< Its scratch over its data, for a host call.
};

struct race {
  std::string row;
  std::string name;
  std::string input;
  column counts_toward;
  std::size_t least_bytes;  ///< That must move in the time reported, for the floor.
  std::function<void()> prepare;
  std::vector<runner> runners;
};

/// Times other than latencies, in the rows for groups, are scaled to this many items.
inline constexpr std::size_t reported_items = std::size_t{1} << 24U;

std::vector<race> sort_races();
std::vector<race> collective_races();
std::vector<race> search_races();
std::vector<race> device_sort_races();
/// `graph` is the path of an edge list whose degrees make one more layout, or empty.
std::vector<race> segmented_races(const std::string& graph);
/// `logits` is the path of a file of them, or empty.
std::vector<race> topk_races(const std::string& logits);

}  // namespace bench
