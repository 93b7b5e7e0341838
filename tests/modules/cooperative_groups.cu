// What only a real GPU can show of groups: those of cooperative_groups, and full grids that run side by side.
#include "support/trial.cuh"

namespace cg = cooperative_groups;
using coop::hardware::check;
using coop::testing::buffer;
using namespace test;

namespace {

template <class Foreign, class Group>
__device__ bool agree(const Foreign& foreign, const Group& group) {
  const auto rank = static_cast<int>(foreign.thread_rank());
  const auto size = static_cast<int>(foreign.num_threads());
  const int before = coop::exclusive_scan(group, 1);
  return group.rank() == rank && group.size() == size && before == rank;
}

__global__ void adopt_all(int* faults) {
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const auto eight = cg::tiled_partition<8>(warp);
  const auto wide = cg::tiled_partition<64>(block);
  const auto thirds = cg::labeled_partition(warp, warp.thread_rank() % 3);
  int wrong = 0;
  const auto note = [&](bool agrees) { wrong = (2 * wrong) + (agrees ? 0 : 1); };
  note(agree(block, coop::adopt<128>(block)));
  note(agree(warp, coop::adopt(warp)));
  note(agree(eight, coop::adopt<128>(eight)));
  note(agree(wide, coop::adopt<128>(wide)));
  note(agree(thirds, coop::adopt(thirds)));
  note(agree(cg::this_grid(), coop::adopt<128>(cg::this_grid())));
#if __CUDA_ARCH__ >= 900
  note(agree(cg::this_cluster(), coop::adopt<128>(cg::this_cluster())));
#endif
  if (warp.thread_rank() % 5 == 1) {
    const cg::coalesced_group active = cg::coalesced_threads();
    note(agree(active, coop::adopt(active)));
  }
  atomicOr(faults, wrong);
}

__global__ void __launch_bounds__(128) sum_again_and_again(int step, int* faults) {
  const coop::this_grid grid{coop::this_block<128>{}};
  const coop::group threes{grid, coop::group_by<3>{}, coop::in_blocks};
  for (int round = 0; round < 20; ++round) {
    const int own = step + round;
    const int before = coop::exclusive_scan(grid, own);
    const int total = coop::reduce(coop::broadcasted, threes, own);
    if (before != own * grid.rank() || total != own * 3 * 128) atomicAdd(faults, 1);
  }
}

}  // namespace

TEST_CASE("an adopted group has the same threads and ranks") {
  skip_without_gpu();
  const buffer<int> faults{std::vector{0}};
  coop::testing::launch(adopt_all, dim3{2, 2}, dim3{16, 4, 2}, {.cooperative = true}, faults.data());
  CHECK(faults.to_host()[0] == 0);
}

TEST_CASE("grids in different streams do not mix up their scratch") {
  skip_without_gpu();
  const buffer<int> faults{std::vector{0}};
  const int blocks = coop::hardware::resident_blocks(sum_again_and_again, 128) / 12 * 3;
  cudaStream_t streams[3]{};
  for (cudaStream_t& stream : streams)
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  for (int launch = 0; launch < 6; ++launch) {
    coop::hardware::launch(
        sum_again_and_again,
        {.blocks = static_cast<unsigned>(blocks), .threads = 128, .stream = streams[launch % 3], .cooperative = true},
        launch * 100, faults.data());
  }
  CHECK(faults.to_host()[0] == 0);
  for (cudaStream_t stream : streams) check(cudaStreamDestroy(stream), "destroy a stream");
}
