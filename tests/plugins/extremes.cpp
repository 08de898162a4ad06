// A partial result with a merge of its own, and a per-item input that stays on the device.
#include <breakeven/workload.hpp>

#include <algorithm>
#include <climits>

namespace {
using namespace breakeven;

void loop(const Chunk& chunk) {
  const auto* x = chunk.in<std::int32_t>("x");
  const auto* base = chunk.in<std::int32_t>("base");
  auto* range = chunk.out<std::int32_t>("range");
  range[0] = INT_MAX;
  range[1] = INT_MIN;
  for (Index i = 0; i < chunk.items; ++i) {
    range[0] = std::min(range[0], x[i] - base[i]);
    range[1] = std::max(range[1], x[i] - base[i]);
  }
}

void merge(const Chunk& into, const Chunk& later) {
  auto* range = into.out<std::int32_t>("range");
  const auto* more = later.out<std::int32_t>("range");
  range[0] = std::min(range[0], more[0]);
  range[1] = std::max(range[1], more[1]);
}

[[maybe_unused]] Problem plan(const Request& request) {
  return {.items = request.size,
          .flops = 3.0 * static_cast<double>(request.size),
          .buffers = {{.name = "x", .values = {0, 1e9}},
                      {.name = "base", .values = {0, 1e9}, .stays_on_device = true},
                      {.name = "range", .role = Role::out, .mapping = partial(2), .reread = true}},
          .merge = merge};
}

}  // namespace

#ifdef AS_DESCRIPTION
BREAKEVEN_WORKLOAD(.name = "extremes", .family = "test", .plan = plan,
                   .loop = Kernels{}.with<std::int32_t>(loop))
#else
BREAKEVEN_VARIANTS({"plain", Kernels{}.with<std::int32_t>(loop)})
#endif
