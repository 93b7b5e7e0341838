// Groups of a size that is known only at run time, and a scan over the whole grid: list the cells of a table that
// lie above their row's mean.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

import coop;
#include <coop/testing.cuh>

constexpr int block_threads = 256;

__global__ void list_above_mean(const int* table, int width, int* listed, int* count) {
  const coop::this_block<block_threads> block;
  const coop::group row{block, coop::group_by{width, coop::non_exhaustive}};
  const auto cell =
      static_cast<int>((((block.sibling_rank() * row.sibling_count()) + row.sibling_rank()) * width) + row.rank());

  bool is_above = false;
  if (row.is_member()) is_above = table[cell] * width > coop::reduce(coop::broadcasted, row, table[cell]);

  const coop::this_grid grid{block};
  int total = 0;
  const int place = coop::exclusive_scan(grid, is_above, coop::aggregate(total));
  if (is_above) listed[place] = cell;
  coop::invoke_one(grid, [&] { *count = total; });
}

int main() {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;

  constexpr int blocks = 8;
  constexpr int width = 45;
  std::vector<int> table(std::size_t{blocks} * (block_threads / width) * width);
  std::ranges::generate(table, [random = std::mt19937{}]() mutable { return static_cast<int>(random() % 1000); });
  const coop::testing::buffer<int> device_table{table};
  const coop::testing::buffer<int> listed{table.size()};
  const coop::testing::buffer<int> count{1};
  coop::testing::launch(list_above_mean, blocks, block_threads, {.cooperative = true}, device_table.data(), width,
                        listed.data(), count.data());

  std::vector<int> expected;
  for (int cell = 0; cell < std::ssize(table); ++cell) {
    const auto row = table.begin() + (cell / width * width);
    if (table[cell] * width > std::accumulate(row, row + width, 0)) expected.push_back(cell);
  }
  std::vector<int> found = listed.to_host();
  found.resize(count.to_host()[0]);
  std::puts(found == expected ? "every cell above its row's mean is listed" : "wrong list");
  return found == expected ? 0 : 1;
}
