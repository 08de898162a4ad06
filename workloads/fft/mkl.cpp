#include "../shared/mkl.hpp"

namespace {
using namespace breakeven;

// The values of MKL's DFTI_ constants.
constexpr int dfti_placement = 11;
constexpr int dfti_complex = 32;
constexpr int dfti_single = 35;
constexpr int dfti_double = 36;
constexpr int dfti_not_in_place = 44;

void check(long status) {
  if (status != 0) throw Unavailable(mkl::function<char*(long)>("DftiErrorMessage")(status));
}

// In f64, MKL 2025 and 2026 are off by up to a thousand roundings at a length such as 34 or 129,
// which is neither prime nor made of factors up to 13. That is outside the workload's bound.
void require_full_accuracy(Index length) {
  constexpr Index largest_safe_factor = 13;
  Index rest = length;
  for (Index factor = 2; factor * factor <= rest; ++factor) {
    while (rest % factor == 0 && rest > factor) rest /= factor;
  }
  // What is left is the largest prime factor.
  if (rest > largest_safe_factor && rest < length)
    throw Unavailable("in f64, MKL loses digits at multiples of a prime above 13");
}

class Plan {
 public:
  Plan(const Chunk& chunk, int precision) {
    const long extents[] = {chunk.items, chunk.value<long>("width")};
    if (precision == dfti_double) {
      for (const long extent : extents) require_full_accuracy(extent);
    }
    const mkl::ThreadCount threads(chunk.threads);
    forward_ = mkl::function<Forward>("DftiComputeForward");
    void* made = nullptr;
    check(mkl::function<long(void**, int, int, long, ...)>("DftiCreateDescriptor")(
        &made, precision, dfti_complex, 2, extents));
    descriptor_.reset(made, [release = mkl::function<long(void**)>("DftiFreeDescriptor")](
                                void* descriptor) { release(&descriptor); });
    check(mkl::function<long(void*, int, ...)>("DftiSetValue")(made, dfti_placement,
                                                               dfti_not_in_place));
    check(mkl::function<long(void*)>("DftiCommitDescriptor")(made));
  }

  void run(const void* x, void* y) const { check(forward_(descriptor_.get(), x, y)); }

 private:
  using Forward = long(void*, const void*, ...);

  Forward* forward_ = nullptr;
  std::shared_ptr<void> descriptor_;
};

template <class T>
void transform(const Chunk& chunk) {
  const Plan& plan = chunk.state<Plan>(chunk, std::is_same_v<T, float> ? dfti_single : dfti_double);
  const mkl::ThreadCount threads(chunk.threads);
  plan.run(chunk.in<T>("x"), chunk.out<T>("y"));
}

}  // namespace

BREAKEVEN_MKL_VARIANT(BREAKEVEN_REALS(transform))
