#include <breakeven/cuda.cuh>

#include "plate.hpp"

namespace {
using namespace breakeven;
using heat::Plate;

constexpr int threads = 256;

template <class T>
__global__ void one_step(Plate<T> plate, unsigned blocks_across) {
  const Index i = blockIdx.x / blocks_across;
  const Index j = Index{blockIdx.x % blocks_across} * threads + threadIdx.x;
  if (j >= plate.width) return;
  const T* x = plate.x + i * plate.width + j;
  const bool is_inner = plate.is_inner_row(i) && plate.is_inner_column(j);
  plate.y[i * plate.width + j] =
      is_inner ? heat::mean_of(x[-plate.width], x[plate.width], x[-1], x[1]) : x[0];
}

template <class T>
void naive(const Chunk& chunk) {
  chunk.for_each_step([](const Chunk& step) {
    const Plate<T> plate(step);
    const unsigned across = cu::blocks_for(plate.width, threads);
    one_step<<<cu::blocks_for(across * plate.height, 1), threads, 0, cu::stream(step)>>>(plate,
                                                                                         across);
  });
}

// After each step, one more ring of a tile's cells is out of date. So tiles overlap by that many.
constexpr int tile_steps = 4;
constexpr int tile_width = 64;
constexpr int tile_height = 40;
constexpr int rows_apart = threads / tile_width;

template <class T>
__global__ void __launch_bounds__(threads) steps_in_tile(Plate<T> plate, unsigned tiles_across) {
  __shared__ T tiles[2][tile_height][tile_width];
  const Index top = Index{blockIdx.x / tiles_across} * (tile_height - 2 * tile_steps) - tile_steps;
  const int c = threadIdx.x % tile_width;
  const int first_row = threadIdx.x / tile_width;
  const Index j = Index{blockIdx.x % tiles_across} * (tile_width - 2 * tile_steps) - tile_steps + c;
  const auto exists = [&](int r) {
    return top + r >= 0 && top + r < plate.height && j >= 0 && j < plate.width;
  };
  for (int r = first_row; r < tile_height; r += rows_apart)
    tiles[0][r][c] = exists(r) ? plate.x[(top + r) * plate.width + j] : T{0};

  const bool column_changes = plate.is_inner_column(j) && c > 0 && c < tile_width - 1;
  const int least = max(Index{1}, 1 - top);
  const int end = min(Index{tile_height - 1}, plate.height - 1 - top);
  for (int step = 0; step < plate.steps; ++step) {
    __syncthreads();
    const auto& x = tiles[step % 2];
    for (int r = first_row; r < tile_height; r += rows_apart) {
      tiles[1 - step % 2][r][c] =
          column_changes && r >= least && r < end
              ? heat::mean_of(x[r - 1][c], x[r + 1][c], x[r][c - 1], x[r][c + 1])
              : x[r][c];
    }
  }
  if (c < tile_steps || c >= tile_width - tile_steps) return;
  for (int r = tile_steps + first_row; r < tile_height - tile_steps; r += rows_apart) {
    if (exists(r)) plate.y[(top + r) * plate.width + j] = tiles[plate.steps % 2][r][c];
  }
}

template <class T>
void shared(const Chunk& chunk) {
  const auto launch = [](const Chunk& steps) {
    const Plate<T> plate(steps);
    const unsigned across = cu::blocks_for(plate.width, tile_width - 2 * tile_steps);
    const Index down = ceil_div(plate.height, tile_height - 2 * tile_steps);
    steps_in_tile<<<cu::blocks_for(across * down, 1), threads, 0, cu::stream(steps)>>>(plate,
                                                                                       across);
  };
  chunk.for_each_step(launch, tile_steps);
}

// A warp walks down a strip, with 16 bytes of a row in each thread. Each step is one row behind the
// one before, so it needs two rows in registers. The outer threads only serve as a margin.
template <class T>
struct Strip {
  static constexpr int cells = cu::widest<T>;
  static constexpr int steps = 2 * cells;
  static constexpr int width = cu::warp_size * cells - 2 * steps;
  using Row = cu::Pack<T, cells>;

  /// Of the thread's first cell.
  Index column;
  bool is_aligned;

  __device__ Row load(const Plate<T>& plate, Index i) const {
    Row row{};
    if (i < 0 || i >= plate.height) return row;
    if (is_aligned)
      return column >= 0 && column < plate.width
                 ? cu::load<cells>(plate.x + i * plate.width + column)
                 : row;
    for (int c = 0; c < cells; ++c) {
      if (column + c >= 0 && column + c < plate.width)
        row.at[c] = plate.x[i * plate.width + column + c];
    }
    return row;
  }

  __device__ void store(const Plate<T>& plate, Index i, Row row) const {
    if (column >= plate.width) return;
    T* y = plate.y + i * plate.width + column;
    if (is_aligned) return cu::store(y, row);
    for (int c = 0; c < cells; ++c) {
      if (column + c < plate.width) y[c] = row.at[c];
    }
  }

  /// The whole warp calls it. Bit c of `changing` is set unless cell c is to stay.
  __device__ static Row step(Row above, Row row, Row below, unsigned changing) {
    const T left = __shfl_up_sync(cu::all_lanes, row.at[cells - 1], 1);
    const T right = __shfl_down_sync(cu::all_lanes, row.at[0], 1);
    Row next;
#pragma unroll
    for (int c = 0; c < cells; ++c) {
      const T mean =
          heat::mean_of(above.at[c], below.at[c], c > 0 ? row.at[c > 0 ? c - 1 : 0] : left,
                        c + 1 < cells ? row.at[(c + 1) % cells] : right);
      next.at[c] = (changing >> c & 1) != 0 ? mean : row.at[c];
    }
    return next;
  }
};

// Walks down `rows` rows from `top`. A strip that is `plain` meets no border and takes every step,
// so it needs no test, which saves a third of its instructions.
template <bool plain, class T>
__device__ __forceinline__ void walk(const Plate<T>& plate, const Strip<T> strip, Index top,
                                     int rows, bool stores) {
  using Own = Strip<T>;
  const auto load = [&](Index i) {
    return plain ? cu::load<Own::cells>(plate.x + i * plate.width + strip.column)
                 : strip.load(plate, i);
  };
  unsigned inner = 0;
  for (int c = 0; c < Own::cells; ++c)
    inner |= plate.is_inner_column(strip.column + c) ? 1U << c : 0;

  typename Own::Row above[Own::steps] = {};
  typename Own::Row middle[Own::steps] = {};
  typename Own::Row ahead = load(top - Own::steps);
  // Bit s is set if step s changes the row that it now has.
  unsigned changes = 0;
#pragma unroll 3
  for (int r = -Own::steps; r < rows + Own::steps; ++r) {
    typename Own::Row below = ahead;
    ahead = load(top + r + 1);
    changes =
        (changes << 1 | (plate.is_inner_row(top + r - 1) ? 1 : 0)) & ((1U << plate.steps) - 1);
#pragma unroll
    for (int s = 0; s < Own::steps; ++s) {
      const unsigned changing = (changes >> s & 1) != 0 ? inner : 0;
      const typename Own::Row next = Own::step(above[s], middle[s], below, plain ? ~0U : changing);
      above[s] = middle[s];
      middle[s] = below;
      below = next;
    }
    if (r >= Own::steps && stores) strip.store(plate, top + r - Own::steps, below);
  }
}

template <class T>
__global__ void __launch_bounds__(cu::warp_size, 16)
    steps_in_registers(Plate<T> plate, unsigned strips_across, int rows, bool is_aligned) {
  using Own = Strip<T>;
  const Index left = Index{blockIdx.x % strips_across} * Own::width;
  const Index top = Index{blockIdx.x / strips_across} * rows;
  const int offset = static_cast<int>(threadIdx.x) * Own::cells - Own::steps;
  const bool stores = offset >= 0 && offset < Own::width;
  if (is_aligned && plate.steps == Own::steps && left >= Own::steps && top >= Own::steps &&
      left + Own::width + Own::steps <= plate.width && top + rows + Own::steps < plate.height) {
    walk<true>(plate, Own{left + offset, true}, top, rows, stores);
  } else {
    walk<false>(plate, Own{left + offset, is_aligned}, top, min(Index{rows}, plate.height - top),
                stores);
  }
}

template <class T>
void registers(const Chunk& chunk) {
  const auto launch = [](const Chunk& steps) {
    const Plate<T> plate(steps);
    const unsigned across = cu::blocks_for(plate.width, Strip<T>::width);
    // Long strips have less margin, but there must be enough of them to fill the card.
    const Index rows =
        std::clamp<Index>(ceil_div(across * plate.height, 16 * cu::multiprocessors()), 4, 96);
    const bool is_aligned =
        plate.width % Strip<T>::cells == 0 && cu::aligned_to_16(plate.x, plate.y);
    steps_in_registers<<<cu::blocks_for(across * ceil_div(plate.height, rows), 1), cu::warp_size, 0,
                         cu::stream(steps)>>>(plate, across, static_cast<int>(rows), is_aligned);
  };
  chunk.for_each_step(launch, Strip<T>::steps);
}

}  // namespace

BREAKEVEN_VARIANTS({"registers", BREAKEVEN_REALS(registers),
                    "A warp takes up to eight steps on rows in its registers, and needs no shared "
                    "memory and no barrier."},
                   {"shared", BREAKEVEN_REALS(shared),
                    "A block takes four steps on a tile in shared memory, so the plate is read and "
                    "written a quarter as often."},
                   {"naive", BREAKEVEN_REALS(naive),
                    "Each step is a launch, which reads and writes the whole plate."})
