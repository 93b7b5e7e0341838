// The calls that contend in the rows device.topk and device.topk.rows: the greatest keys, with 32-bit indices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <cuda_bf16.h>

#include "../distributions.hpp"

namespace bench::topk {

enum class key_kind : unsigned char { f32, bf16, u64 };

template <class Use>
void with_key_type(key_kind kind, Use use) {
  kind == key_kind::f32 ? use(float{}) : kind == key_kind::bf16 ? use(__nv_bfloat16{}) : use(std::uint64_t{});
}

struct shape {
  int rows;
  int width;
  int k;
  key_kind key = key_kind::f32;
  bool is_sorted = false;
  bool is_ragged = false;  ///< If so, a row has from k items to the width.

  [[nodiscard]] COOP_HOST_DEVICE std::int64_t items() const { return std::int64_t{rows} * width; }
  [[nodiscard]] COOP_HOST_DEVICE int results() const { return rows * k; }
  [[nodiscard]] std::size_t key_bytes() const { return key == key_kind::f32 ? 4 : key == key_kind::bf16 ? 2 : 8; }

  [[nodiscard]] COOP_HOST_DEVICE int length(int row) const {
    return is_ragged ? k + static_cast<int>(hashed(row) % (width - k + 1)) : width;
  }
};

/// Pointers are to the GPU's memory.
struct topk_call : shape {
  const void* keys;
  const int* begins;
  const int* ends;
  const int* result_offsets;
  void* keys_out;
  int* indices_out;
  std::byte* scratch;
  std::size_t bytes;
};

struct entrant {
  std::string name;
  std::function<bool(const shape&)> takes;
  std::function<void(const topk_call&)> timed;
  std::function<void(const topk_call&)> untimed{};  ///< The whole of it, if `timed` is only a part.
  std::function<std::size_t(const topk_call&)> scratch_bytes{};
};

inline std::vector<entrant>& entrants() {
  static std::vector<entrant> all;
  return all;
}

}  // namespace bench::topk
