// `import coop;` in plain C++, linked to libcoop.a: sort prices on the GPU, dearest first, with their positions.
#include <cstdio>
#include <vector>

import coop;

int main() {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;

  const coop::testing::buffer<double> prices{std::vector{2.5, -1.0, 9.75, 2.5, 0.0}};
  const coop::testing::buffer<int> from{prices.size()};

  const coop::device gpu;
  coop::merge_sort_pairs(gpu, prices.span(), coop::indices, prices.span(), from.span(), coop::descending, coop::stable);
  gpu.sync();

  const bool right =
      prices.to_host() == std::vector{9.75, 2.5, 2.5, 0.0, -1.0} && from.to_host() == std::vector{2, 0, 3, 4, 1};
  std::puts(right ? "the prices are in order" : "wrong order");
  return right ? 0 : 1;
}
