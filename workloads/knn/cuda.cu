// The screen on the tensor cores, where it pays. Whether the data has defeated it is known only on
// the device, so the plain kernel is launched behind it, and mostly ends at once.
#include "plain.cuh"
#include "survivors.cuh"

namespace {
using namespace breakeven;
using namespace breakeven::knn;

// So many queries' scores take no more memory than the database does.
constexpr Index most_queries = 1024;

bool screens(const Chunk& chunk, Index rows) {
  static const bool has_cores = cu::can_use_tensor_cores(score_groups);
  const auto dim = chunk.value<Index>("dim");
  const auto k = chunk.value<Index>("k");
#ifdef BREAKEVEN_EMULATED
  // Emulation gives no time, and only reaches small problems.
  const bool pays = true;
#else
  // Rounding the database and the further launches must stay small beside the plain kernel.
  const auto queries = chunk.value<Index>("queries");
  const bool pays =
      queries >= least_screened_queries && queries * rows >= (cu::multiprocessors() << 24) / dim;
#endif
  return has_cores && pays && fits_tensor_screen(rows, dim, k);
}

// One block of device memory, which grows with the largest chunk.
class Room {
 public:
  /// Calls `lay_out(*this)`, in which `take` hands out the parts. False if the device is full.
  template <class LayOut>
  bool arrange(const LayOut& lay_out) {
    used_ = 0;
    lay_out(*this);
    if (used_ <= size_ || is_full_) return !is_full_;
    memory_.reset();
    void* block = nullptr;
    is_full_ = cudaMalloc(&block, used_) != cudaSuccess;
    if (is_full_) cudaGetLastError();
    memory_.reset(block, cudaFree);
    size_ = used_;
    return arrange(lay_out);
  }

  template <class Element>
  void take(Element*& part, Index count) {
    part = reinterpret_cast<Element*>(reinterpret_cast<std::uintptr_t>(memory_.get()) + used_);
    used_ += round_up(count * Index{sizeof(Element)}, 256);
  }

 private:
  std::shared_ptr<void> memory_;
  Index size_ = 0;
  Index used_ = 0;
  bool is_full_ = false;
};

template <class T>
class Screening {
 public:
  explicit Screening(const Chunk& chunk)
      : chunk_(chunk),
        of_{.database = chunk.in<T>("database"),
            .rows = static_cast<int>(chunk.items),
            .dim = chunk.value<int>("dim"),
            .k = chunk.value<int>("k")},
        margin_(of_.dim, Factors::f16) {
    rows_.count = of_.rows;
    queries_.count = static_cast<int>(std::min(most_queries, chunk.value<Index>("queries")));
    rows_.slices = queries_.slices = static_cast<int>(ceil_div(of_.dim, slice_coordinates));
    // To examine a group takes about ten times as long as the plain kernel needs for it.
    of_.most_survivors = rows_.groups() / 16;
  }

  /// False if the device has no memory for that.
  bool round_database() {
    if (!chunk_.state<Room>().arrange([this](Room& room) { lay_out(room); })) return false;
    find_frame<<<1, rounding_threads, 0, cu::stream(chunk_)>>>(of_.database, of_.rows, of_.dim,
                                                               frame_);
    round(of_.database, rows_, true);
    return true;
  }

  /// `most_queries` at most.
  void search(Queries<T> queries) {
    const cudaStream_t stream = cu::stream(chunk_);
    of_.queries = queries.rows;
    queries_.count = static_cast<int>(queries.count);
    cu::check(cudaMemsetAsync(of_.is_defeated, 0, sizeof(int), stream));
    round(queries.rows, queries_, false);
    const Index blocks =
        ceil_div(queries_.tiles(), scoring_warps) * ceil_div(rows_.tiles(), tiles_per_block);
    score_groups<<<cu::blocks_for(blocks, 1), scoring_warps * cu::warp_size, 0, stream>>>(
        queries_, rows_, scores_);
    find_survivors<<<queries_.count, examining_threads, 0, stream>>>(
        of_, scores_, rows_.groups(), queries_.lengths, frame_.scale, margin_);
    examine_survivors<<<queries_.count, examining_threads, 0, stream>>>(
        of_, chunk_.begin, queries.indices, queries.distances);
    queries.are_wanted = of_.is_defeated;
    search_plainly(chunk_, queries);
  }

 private:
  void lay_out(Room& room) {
    const Index queries = queries_.count;
    for (Rounded* rounded : {&rows_, &queries_}) {
      room.take(rounded->packs, Index{rounded->tiles()} * rounded->slices * slice_packs);
      room.take(rounded->lengths, Index{rounded->tiles()} * tile_rows);
    }
    room.take(frame_.centre, of_.dim);
    room.take(frame_.scale, 1);
    room.take(scores_, queries * rows_.groups());
    room.take(of_.lists, queries * of_.k);
    room.take(of_.survivor_counts, queries);
    room.take(of_.survivors, queries * of_.most_survivors);
    room.take(of_.is_defeated, 1);
  }

  // A block has the threads for one tile.
  void round(const T* rows, const Rounded& to, bool is_database) const {
    static_assert(rounding_threads == slice_packs);
    round_rows<<<to.tiles(), rounding_threads, 0, cu::stream(chunk_)>>>(rows, of_.dim, frame_, to,
                                                                        margin_, is_database);
  }

  const Chunk& chunk_;
  Examination<T> of_;
  Margin margin_;
  Frame<T> frame_{};
  Rounded rows_{};
  Rounded queries_{};
  float* scores_ = nullptr;
};

/// `most` at most, from `first` on.
template <class T>
Queries<T> queries_of(const Chunk& chunk, Index first, Index most) {
  const auto k = chunk.value<Index>("k");
  return {chunk.in<T>("queries") + first * chunk.value<Index>("dim"),
          std::min(most, chunk.value<Index>("queries") - first),
          chunk.out<Index>("indices") + first * k, chunk.out<T>("distances") + first * k};
}

template <class T>
void tiled(const Chunk& chunk) {
  search_plainly(chunk, queries_of<T>(chunk, 0, chunk.value<Index>("queries")));
}

template <class T>
void screened(const Chunk& chunk) {
  if (!screens(chunk, chunk.items)) return tiled<T>(chunk);
  Screening<T> screening(chunk);
  if (!screening.round_database()) return tiled<T>(chunk);
  // Equal batches, so that the last fills the device as well as the first.
  const auto queries = chunk.value<Index>("queries");
  const Index batch = ceil_div(queries, ceil_div(queries, most_queries));
  for (Index first = 0; first < queries; first += batch)
    screening.search(queries_of<T>(chunk, first, batch));
}

Screen screen_of(const Problem& problem) {
  Chunk whole{};
  whole.problem = &problem;
  if (!screens(whole, problem.items)) return {};
  // A product has no subtraction.
  return {"f16", problem.flops * 2 / 3};
}

}  // namespace

BREAKEVEN_VARIANTS(
    {"screened", BREAKEVEN_REALS(screened),
     "Tensor cores rule out most rows with a product in f16 and a proven margin, and only the rest "
     "are computed by differences.",
     screen_of},
    {"tiled", BREAKEVEN_REALS(tiled),
     "Every distance is computed by differences, in tiles that pass through shared memory."})
