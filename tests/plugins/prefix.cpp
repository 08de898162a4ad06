// A carry from chunk to chunk.
#include <breakeven/workload.hpp>

namespace {
using namespace breakeven;

void loop(const Chunk& chunk) {
  const auto* x = chunk.in<std::int32_t>("x");
  auto* y = chunk.out<std::int64_t>("y");
  std::int64_t total = *chunk.in<std::int64_t>("total");
  for (Index i = 0; i < chunk.items; ++i) {
    total += x[i];
    if (!chunk.carry_only) y[i] = total;
  }
  *chunk.out<std::int64_t>("total") = total;
}

[[maybe_unused]] Problem plan(const Request& request) {
  return {.items = request.size,
          .flops = static_cast<double>(request.size),
          .buffers = {{.name = "x", .type = Type::i32, .values = {1, 1e6}},
                      {.name = "y", .role = Role::out},
                      {.name = "total", .role = Role::scratch, .mapping = carry()}}};
}

}  // namespace

#ifdef AS_DESCRIPTION
BREAKEVEN_WORKLOAD(.name = "prefix", .family = "test", .plan = plan,
                   .loop = Kernels{}.with<std::int64_t>(loop))
#else
BREAKEVEN_VARIANTS({"plain", Kernels{}.with<std::int64_t>(loop)})
#endif
