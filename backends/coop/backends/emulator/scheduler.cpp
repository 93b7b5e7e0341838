#include <algorithm>
#include <cstdlib>
#include <deque>
#include <format>
#include <mutex>
#include <numeric>
#include <semaphore>
#include <thread>

#include <coop/backends/emulator/block_run.hpp>
#include <coop/backends/emulator/fault_guard.hpp>
#include <coop/backends/emulator/memory.hpp>
#include <coop/registry/error.hpp>
#include <coop/registry/registry.hpp>

namespace coop::emulator {
namespace {

/// Each thread that runs at once has a stack of two mappings, and Linux allows a process about 65,000.
constexpr std::uint64_t most_threads_together = 16384;

std::uint64_t first_seed() {
  const char* text = std::getenv("COOP_SEED");  // NOLINT(concurrency-mt-unsafe): read once, before main
  return text == nullptr ? 0 : std::strtoull(text, nullptr, 10);
}

std::mutex launch_mutex;
std::uint64_t seed = first_seed();
std::mt19937_64 random{seed};

/// A barrier that threads sleep at.
class meeting_point {
 public:
  int meet(const char* what, std::uint64_t threads, bool flag) {
    if (arrived_ != 0 && threads != expected_)
      fail(std::format("others wait for {} with another number of threads", what));
    expected_ = threads;
    flags_ += flag ? 1 : 0;
    const std::uint64_t own = generation_;
    if (++arrived_ == threads) {
      last_flags_ = std::exchange(flags_, 0);
      arrived_ = 0;
      ++generation_;
    }
    wait_until(what, [&] { return generation_ != own; });
    return last_flags_;
  }

 private:
  std::uint64_t expected_ = 0;
  std::uint64_t arrived_ = 0;
  std::uint64_t generation_ = 0;
  int flags_ = 0;
  int last_flags_ = 0;
};

/// Neighbouring blocks that run together. Each has a host thread, whose `thread_local` variables are its `__shared__`
/// ones, but they take turns, so that a seed still fixes the schedule.
class cohort {
 public:
  struct member {
    std::unique_ptr<block_run> block;
    std::binary_semaphore turn{0};
    std::byte* thread_locals = nullptr;
    std::array<meeting_point, 16> named;
    meeting_point cluster;
    bool is_stalled = false;
  };

  cohort(const launch_config& config, std::uint64_t first_block, int blocks, const std::function<void()>& thread)
      : config_{config}, first_block_{first_block}, members_(blocks) {
    for (int slot = 0; slot < blocks; ++slot) {
      begin_block(slot, config.shared_bytes, random());
      members_[slot].block = std::make_unique<block_run>(slot, block_size(), random, thread);
    }
  }

  /// Runs until every thread has returned, and gives the report of a failure or an empty string.
  std::string run() {
    std::vector<std::jthread> hosts;
    for (int slot = 1; slot < size(); ++slot) {
      hosts.emplace_back([this, slot] { host(slot); });
      started_.acquire();
    }
    members_[random() % members_.size()].turn.release();
    host(0);
    hosts.clear();
    return report_;
  }

  [[nodiscard]] const launch_config& config() const { return config_; }
  [[nodiscard]] int block_size() const {
    return static_cast<int>(config_.threads.x * config_.threads.y * config_.threads.z);
  }
  [[nodiscard]] int size() const { return static_cast<int>(members_.size()); }
  member& current() { return members_[current_]; }
  member& in_cluster(int rank) { return members_[cluster_slot(rank)]; }
  [[nodiscard]] int cluster_slot(int rank) const {
    return current_ - (current_ % static_cast<int>(config_.cluster_blocks)) + rank;
  }

  meeting_point grid;

 private:
  void host(int slot) {
    static thread_local std::byte anchor;
    member& own = members_[slot];
    own.thread_locals = &anchor;
    if (slot != 0) started_.release();
    for (own.turn.acquire(); !is_over_; own.turn.acquire()) {
      take_turn(slot);
      pass_turn();
    }
  }

  void take_turn(int slot) {
    current_ = slot;
    blockIdx = index_in(config_.blocks, first_block_ + slot);
    enter_block(slot);
    block_run& block = *current().block;
    const std::uint64_t switches = size() == 1 ? UINT64_MAX : 1 + (random() % (std::uint64_t{16} * block_size()));
    bool has_run = false;
    if (const auto fault = run_guarded([&] { has_run = block.run(switches); })) {
      end_with("thread " + text_of(threadIdx) + ": out-of-bounds access at " + locate(*fault));
    } else if (!block.failure().empty()) {
      end_with(block.failure());
    } else if (static_shared_bytes() > coop::static_shared_bytes) {
      end_with(
          std::format("automatic scratch adds up to {} bytes, more than a kernel can declare; share one temp_storage",
                      static_shared_bytes()));
    }
    if (has_run) {
      for (member& each : members_) each.is_stalled = false;
    }
    current().is_stalled = !has_run;
  }

  void pass_turn() {
    std::vector<member*> ready;
    for (member& each : members_) {
      if (!each.is_stalled && !each.block->is_finished()) ready.push_back(&each);
    }
    if (report_.empty() && ready.empty() && current().is_stalled) end_with(current().block->describe_waiting());
    if (report_.empty() && !ready.empty()) {
      ready[random() % ready.size()]->turn.release();
      return;
    }
    is_over_ = true;
    for (member& each : members_) each.turn.release();
  }

  void end_with(const std::string& what) { report_ = std::format("block {}, {}", text_of(blockIdx), what); }

  launch_config config_;
  std::uint64_t first_block_;
  std::deque<member> members_;
  std::binary_semaphore started_{0};
  int current_ = 0;
  bool is_over_ = false;
  std::string report_;
};

cohort* running = nullptr;

block_run& current_block() { return *running->current().block; }

void refuse_unless(bool holds, const char* need) {
  if (!holds) throw error{std::string{"coop: could not launch a kernel: "} + need};
}

}  // namespace

void run_grid(const launch_config& config, const std::function<void()>& thread) {
  const std::uint64_t block_size = std::uint64_t{config.threads.x} * config.threads.y * config.threads.z;
  const std::uint64_t blocks = std::uint64_t{config.blocks.x} * config.blocks.y * config.blocks.z;
  const std::uint64_t together = config.cooperative ? blocks : config.cluster_blocks;
  refuse_unless(blocks != 0 && block_size != 0 && block_size <= max_block_threads,
                "it needs at least one block, of 1 to 1024 threads");
  refuse_unless(
      config.cluster_blocks != 0 && config.cluster_blocks <= 8 && config.blocks.x % config.cluster_blocks == 0,
      "a cluster has 1 to 8 blocks, and they must divide the grid");
  refuse_unless(together * block_size <= most_threads_together, "the emulator runs at most 16384 threads at once");

  const std::scoped_lock lock{launch_mutex};
  if (history != nullptr) history->launches.push_back(config);
  gridDim = config.blocks;
  blockDim = config.threads;
  std::vector<std::uint64_t> order(blocks / together);
  std::ranges::iota(order, 0);
  std::ranges::shuffle(order, random);

  std::string report;
  const fault_handler handler;
  for (const std::uint64_t index : order) {
    cohort next{config, index * together, static_cast<int>(together), thread};
    running = &next;
    report = next.run();
    running = nullptr;
    if (!report.empty()) break;
  }
  if (const auto stray = find_stray_write(); stray && report.empty()) report = "out-of-bounds write at " + *stray;
  end_launch();
  if (!report.empty()) throw error{std::format("coop emulator (seed {}): {}", seed, report)};
}

void set_seed(std::uint64_t new_seed) {
  const std::scoped_lock lock{launch_mutex};
  seed = new_seed;
  random.seed(seed);
}

std::uint64_t meet_lanes(std::uint32_t mask, const warp_operation& operation, std::uint64_t value, int argument) {
  return current_block().meet_lanes(mask, operation, value, argument);
}
int meet_block(bool flag, std::source_location barrier) { return current_block().meet_block(flag, barrier); }
void yield() { current_block().yield(); }
void fail(const std::string& what) { current_block().fail(what); }
int lane() { return current_block().lane(); }
std::uint64_t poison() { return random(); }

void wait_until(const char* what, const std::function<bool()>& holds) { current_block().wait_until(what, holds); }
const launch_config& current_launch() { return running->config(); }

int meet_named(int name, int threads, bool flag) {
  return running->current().named.at(name).meet("a named barrier", threads, flag);
}

void meet_cluster() {
  running->in_cluster(0).cluster.meet("the cluster",
                                      std::uint64_t{current_launch().cluster_blocks} * running->block_size(), false);
}

void meet_grid() {
  running->grid.meet("the grid", static_cast<std::uint64_t>(running->size()) * running->block_size(), false);
}

void* in_cluster_block(void* own, int rank) {
  if (rank < 0 || rank >= static_cast<int>(current_launch().cluster_blocks))
    fail("it reaches for a block outside its cluster");
  const cohort::member& other = running->in_cluster(rank);
  if (other.block->is_finished()) fail("it reaches for the shared memory of a block that has ended");
  std::byte* found = in_block(own, running->cluster_slot(rank));
  // Otherwise it is a `__shared__` variable, and those lie alike in every host thread.
  return found != nullptr ? found
                          : other.thread_locals + (static_cast<std::byte*>(own) - running->current().thread_locals);
}

}  // namespace coop::emulator
