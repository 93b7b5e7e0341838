// `#include` with nvcc: groups of eight lanes each order 32 points by their distance from a query.
#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

#include <coop/coop.cuh>
#include <coop/testing.cuh>

struct point {
  int x;
  int y;
  bool operator==(const point&) const = default;
};

struct closer_to {
  point origin;

  [[nodiscard]] __host__ __device__ int distance(point to) const { return abs(to.x - origin.x) + abs(to.y - origin.y); }
  __host__ __device__ bool operator()(point left, point right) const { return distance(left) < distance(right); }
};

__global__ void nearest_first(point* points, point query) {
  coop::this_block<128> block;
  coop::group eight{block, coop::group_by<8>{}};
  point* list = points + (std::size_t{threadIdx.x} / 8 * 32);
  auto sorted = coop::merge_sort_keys(eight, coop::load<4>(eight, list), coop::by(closer_to{query}), coop::stable);
  coop::store(eight, list, sorted);
}

int main() {
  if (!coop::testing::can_launch()) return std::puts("skipped: there is no GPU"), 77;

  std::mt19937 random;
  std::uniform_int_distribution<int> coordinate{-50, 50};
  std::vector<point> points(512);
  for (point& each : points) each = {coordinate(random), coordinate(random)};
  const point query{3, -7};
  const coop::testing::buffer<point> device_points{points};
  coop::testing::launch(nearest_first, 1, 128, device_points.data(), query);

  for (auto list = points.begin(); list != points.end(); list += 32)
    std::stable_sort(list, list + 32, closer_to{query});
  const bool right = device_points.to_host() == points;
  std::puts(right ? "every list is in order" : "wrong order");
  return right ? 0 : 1;
}
