// Misuses that must not compile. Each is compiled alone, and its first error must hold the words after its name.
#include <span>

#include <coop/coop.cuh>

struct unordered_key {
  __device__ explicit unordered_key(int /*number*/) {}
};

struct without_family {};

struct with_non_const_less {
  int number;
  bool operator<(const with_non_const_less& other);
};

bool is_greater(int left, int right);

template <auto Field, auto Value>
constexpr auto with_field = [] {
  auto policy = coop::default_merge_sort_policy<int>(coop::sm_90);
  policy.*Field = Value;
  return policy;
}();

using policy = coop::merge_sort_policy;

void sort_from_host([[maybe_unused]] const coop::device& gpu, [[maybe_unused]] std::span<int> keys,
                    [[maybe_unused]] std::span<float> floats) {
#if defined(OUTPUT_TYPE)  // hold the same type as its input
  coop::merge_sort_keys(gpu, keys, floats);
#elif defined(INDEX_TYPE)        // indices need an output of 32- or 64-bit integers
  coop::merge_sort_pairs(gpu, keys, coop::indices, keys, floats);
#elif defined(HOST_OPTION)       // from the host takes only
  coop::merge_sort_keys(gpu, keys, keys, coop::valid_items(3));
#elif defined(FUNCTION_POINTER)  // cannot call a function pointer
  coop::merge_sort_keys(gpu, keys, keys, coop::by(is_greater));
#elif defined(SEARCH_NUMBERS)    // need a predicate
  coop::any_of(gpu, keys, std::span<bool>{});
#elif defined(POLICY_ARGUMENT)   // write coop::tune<policy>
  coop::merge_sort_keys(gpu, keys, keys, coop::tune(policy{}));
#elif defined(POLICY_THREADS)    // policy's threads_per_block must be
  coop::merge_sort_keys(gpu, keys, keys, coop::tune<with_field<&policy::threads_per_block, 100>>());
#elif defined(POLICY_LOAD)       // policy's load_algorithm must be
  coop::merge_sort_keys(gpu, keys, keys,
                        coop::tune<with_field<&policy::load_algorithm, coop::transfer_method::striped>>());
#elif defined(POLICY_TILE)       // times items_per_thread needs more shared memory
  coop::merge_sort_pairs(gpu, std::span<double>{}, floats, std::span<double>{}, floats,
                         coop::tune<with_field<&policy::items_per_thread, 60>>());
#elif defined(OFFSET_TYPE)       // must be integers of 32 or 64 bits
  coop::segmented_sort_keys(gpu, keys, keys, coop::segments(floats));
#elif defined(DOUBLE_BUFFER)     // needs an array of the keys' type
  coop::segmented_sort_keys(gpu, keys, keys, coop::rows(1, 1), coop::double_buffer(floats));
#elif defined(HOST_TOPK_OPTION)  // from the host takes only smallest
  coop::topk_keys(gpu, keys, keys, 1, coop::descending);
#elif defined(NOT_IN_LIBRARY)    // move this call to a .cu file
  coop::merge_sort_keys(gpu, keys, keys, coop::by([](int left, int right) { return left % 2 < right % 2; }));
#endif
}

#if defined(COOP_KERNELS)
__global__ void use_groups(int* out) {
  const coop::this_block<1024> block;
  [[maybe_unused]] const int keys[2]{};
  *out = block.rank();
#if defined(ANY_OF_INT)  // take bool items
  *out = coop::any_of(coop::broadcasted, block, 1);
#elif defined(ANY_OF_OPTION)          // none_of take only
  *out = *coop::any_of(block, true, coop::descending);
#elif defined(BARE_COMPARATOR)        // A comparator goes in coop::by
  *out = coop::merge_sort_keys(block, keys, cuda::std::less<>{})[0];
#elif defined(OPTION_TWICE)           // the same option is given twice
  *out = coop::merge_sort_keys(block, keys, coop::stable, coop::stable)[0];
#elif defined(NO_ORDER)               // this key type has no order
  static_cast<void>(coop::merge_sort_keys(block, unordered_key{1}));
#elif defined(NON_CONST_LESS)         // define a const operator<
  *out = coop::merge_sort_keys(block, with_non_const_less{1})[0].number;
#elif defined(UNARY_COMPARATOR)       // must take two const keys
  *out = coop::merge_sort_keys(block, keys, coop::by([](int key) { return key > 0; }))[0];
#elif defined(VALUE_COUNT)            // as many values as keys
  *out = coop::merge_sort_pairs(block, keys, 1).keys[0];
#elif defined(NO_PROVIDER)            // no provider serves this problem
  *out = coop::merge_sort_keys(block, keys, coop::use<coop::registry<>>)[0];
#elif defined(MALFORMED_PROVIDER)     // a provider needs the member type family
  *out = coop::merge_sort_keys(block, keys, coop::use<coop::builtin::with<without_family>>)[0];
#elif defined(LARGE_TILE)             // needs more shared memory than it has
  *out = coop::merge_sort_keys(block, coop::load<16>(block, out))[0];
#elif defined(STORAGE_WITHOUT_BLOCK)  // make the warp from its block
  __shared__ coop::temp_storage<4096> storage;
  *out = coop::merge_sort_keys(coop::this_warp{}, keys, storage)[0];
#elif defined(GROUP_SIZE)             // must divide the parent group's size
  *out = coop::group{block, coop::group_by<5>{}}.rank();
#elif defined(LISTED_SIZES)           // must add up to the parent group's size
  *out = coop::group{block, coop::group_as<5, 6>{}}.rank();
#elif defined(TAKE_TOO_MANY)          // take exceeds the parent group's size
  *out = coop::group{block, coop::take<33>{}, coop::in_warps}.rank();
#elif defined(PARTITION_OF_BLOCK)     // split the threads of one warp
  *out = coop::group{block, coop::binary_partition{*out > 0}}.rank();
#elif defined(FLOAT_LABEL)            // a label must be an integer
  *out = coop::group{coop::this_warp{block}, coop::labeled_partition{0.5F}}.rank();
#elif defined(COARSE_UNIT)            // not known to be whole warps
  *out = coop::group{block, coop::group_by<8>{}}.size(coop::in_warps);
#elif defined(STRADDLING_BLOCKS)      // must be whole blocks, or be known to lie within one
  *out = coop::group{coop::this_grid{block}, coop::group_by<100>{}}.rank();
#elif defined(MASK_BEYOND_WARP)       // lane_mask_sync needs
  *out = coop::group{block, coop::group_by<64>{}, coop::lane_mask_sync{}}.rank();
#elif defined(NESTED_NAMES)           // needs the whole block as the parent
  const coop::group half{block, coop::group_by<512>{}};
  *out = coop::group{half, coop::group_by<256>{}, coop::named_barrier_sync<8>{}}.rank();
#elif defined(DANGLING_VIEW)          // deleted
  *out = coop::group_view{coop::group{block, coop::group_by{*out}}}.rank();
#elif defined(GRID_SORT)              // Sort on a coop::device
  *out = coop::merge_sort_keys(coop::this_grid{block}, keys)[0];
#elif defined(GRID_STORAGE)           // take no temp_storage
  __shared__ coop::temp_storage<4096> storage;
  *out = *coop::reduce(coop::this_grid{block}, keys, storage);
#elif defined(BARE_INITIAL)           // initial value in coop::initial
  *out = *coop::reduce(block, keys, 5);
#elif defined(TWO_SEEDS)              // initial or prefix, not both
  *out = coop::exclusive_scan(block, keys, coop::initial(1), coop::prefix([](int total) { return total; }))[0];
#elif defined(VECTORISED_ITERATOR)    // vectorised needs a pointer
  *out = coop::load<4>(block, cuda::std::reverse_iterator{out}, coop::vectorised)[0];
#elif defined(RANK_COUNT)             // as many ranks as items
  *out = coop::exchange(block, keys, coop::scatter(1))[0];
#elif defined(WIDE_DIGIT)             // a digit has 1 to 8 bits
  *out = coop::radix_rank<9>(block, keys, 0)[0];
#elif defined(HIGH_DIGIT)             // must lie within the key
  *out = coop::radix_rank<4>(block, keys, coop::fixed<29>)[0];
#elif defined(SHORT_COUNTS)           // room for every digit
  __shared__ int counts[15];
  *out = coop::radix_rank<4>(block, keys, 0, coop::digit_counts(counts))[0];
#elif defined(HIGH_BITS)              // must lie within the key
  *out = coop::radix_sort_keys(block, keys, coop::bits<8, 33>())[0];
#elif defined(NO_RADIX_KEY)           // a radix key is a number
  static_cast<void>(coop::radix_sort_keys(block, unordered_key{1}));
#elif defined(LARGE_K)                // k is negative or exceeds
  *out = coop::topk_keys(block, keys, coop::fixed<2049>)[0];
#elif defined(DESCENDING_TOPK)        // takes only smallest
  *out = coop::topk_keys(block, keys, 1, coop::descending)[0];
#elif defined(UNBOUNDED_STREAM)       // its k is coop::fixed
  static_cast<void>(coop::topk_stream<int>(block, *out));
#elif defined(STORE_SENTINEL)         // takes no sentinel
  coop::store(block, out, keys, coop::valid_items(1, 0));
#endif
}
#endif
