// Objects built for different architectures link, and each runs its own code.
#include "support/sorted.hpp"

void sort_built_for_80(std::span<unsigned> keys);
void sort_built_for_90(std::span<unsigned> keys);

TEST_CASE("objects built for different architectures each sort") {
  test::skip_without_gpu();
  int major = 0;
  REQUIRE(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0) == cudaSuccess);
  if (major < 9) SKIP("the GPU is older than sm_90");

  std::mt19937_64 random;
  const auto input = test::make_keys<unsigned>(test::pattern::uniform, 1 << 20, random);
  for (const auto sort : {sort_built_for_80, sort_built_for_90}) {
    const coop::testing::buffer<unsigned> keys{input};
    sort(keys.span());
    CHECK(test::fault_in_sort(input, keys.to_host(), test::make_values<coop::no_value>(input.size())) == "");
  }
}
