// The demo: sorts a graph's edges and its neighbour lists on the GPU, checks both, and names the most popular vertices.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <tuple>

#include "edge_list.hpp"
#include "neighbour_lists.cuh"

namespace demo {
namespace {

void require_match(bool matches, const std::string& what) {
  if (!matches) throw std::runtime_error{what + " differ from the standard library's"};
  std::cout << "  they match the standard library\n";
}

std::vector<edge> sort_edges(const coop::device& gpu, std::vector<edge> edges) {
  const coop::testing::buffer<edge> on_gpu{edges};
  coop::merge_sort_keys(gpu, on_gpu, on_gpu);
  gpu.sync();
  std::cout << "Sorted " << edges.size() << " edges by target, then source\n";

  std::ranges::sort(edges, {}, [](const edge& each) { return std::tie(each.target, each.source); });
  std::vector<edge> sorted = on_gpu.to_host();
  require_match(sorted == edges, "the sorted edges");
  return sorted;
}

/// Sorts each vertex's list of the vertices that point to it. The lists start out in the input's order.
void sort_neighbours(const coop::device& gpu, const std::vector<edge>& edges) {
  std::map<vertex, std::vector<vertex>> sources_of;
  for (const edge& each : edges) sources_of[each.target].push_back(each.source);
  std::vector<vertex> neighbours;
  std::vector<list> lists;
  std::vector<std::size_t> offsets{0};
  for (const auto& [target, sources] : sources_of) {
    lists.push_back({neighbours.size(), sources.size()});
    neighbours.insert(neighbours.end(), sources.begin(), sources.end());
    offsets.push_back(neighbours.size());
  }

  const coop::testing::buffer<vertex> on_gpu{neighbours};
  const coop::testing::buffer<vertex> by_segments{neighbours.size()};
  const coop::testing::buffer<std::size_t> offsets_on_gpu{offsets};
  coop::segmented_sort_keys(gpu, on_gpu, by_segments, coop::segments(offsets_on_gpu));
  gpu.sync();

  std::vector<list> waiting = lists;
  const std::size_t by_lanes = sort_lists_that_fit<8, 2>(on_gpu.data(), waiting);
  const std::size_t by_warps = sort_lists_that_fit<32, 4>(on_gpu.data(), waiting);
  const std::size_t by_blocks = sort_lists_that_fit<block_threads, 8>(on_gpu.data(), waiting);
  for (const list& each : waiting) {
    const auto long_list = on_gpu.span().subspan(each.first, each.size);
    coop::merge_sort_keys(gpu, long_list, long_list);
  }
  gpu.sync();
  std::cout << "Sorted " << lists.size() << " neighbour lists in one call, and again one by one: " << by_lanes
            << " by 8 lanes, " << by_warps << " by a warp, " << by_blocks << " by a block, " << waiting.size()
            << " by the whole GPU\n";

  for (const list& each : lists) std::ranges::sort(std::span{neighbours}.subspan(each.first, each.size));
  require_match(by_segments.to_host() == neighbours && on_gpu.to_host() == neighbours, "the sorted neighbour lists");
}

void print_most_popular(const std::vector<edge>& sorted) {
  std::vector<std::pair<vertex, std::size_t>> degrees;
  for (const edge& each : sorted) {
    if (degrees.empty() || degrees.back().first != each.target) degrees.emplace_back(each.target, 0);
    ++degrees.back().second;
  }
  std::ranges::stable_sort(degrees, std::greater{}, [](const auto& entry) { return entry.second; });
  degrees.resize(std::min<std::size_t>(degrees.size(), 5));
  std::cout << "Most incoming edges:\n";
  for (const auto& [target, degree] : degrees) std::cout << "  " << target << " (" << degree << ")\n";
}

std::vector<edge> edges_in(const std::string& path) {
  std::ifstream file{path, std::ios::binary};
  if (!file) throw std::runtime_error{"cannot open " + path};
  std::vector<edge> edges = read_edges(file, path);
  if (edges.empty()) throw std::runtime_error{path + " has no edges"};
  return edges;
}

}  // namespace
}  // namespace demo

int main(int count, char** arguments) {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;
  try {
    const auto edges = count > 1 ? demo::edges_in(arguments[1]) : demo::skewed_edges(100'000, 10'000);
    std::cout << (coop::testing::on_emulator ? "Running on the emulator, on the CPU" : "Running on the GPU")
              << ", with " << (count > 1 ? arguments[1] : "a generated graph") << '\n';
    const coop::device gpu;
    const auto sorted = demo::sort_edges(gpu, edges);
    demo::sort_neighbours(gpu, edges);
    demo::print_most_popular(sorted);
  } catch (const std::exception& failure) {
    std::cerr << "demo: " << failure.what() << '\n';
    return 1;
  }
}
