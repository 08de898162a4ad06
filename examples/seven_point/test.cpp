#include <breakeven/runner.hpp>
#include <breakeven/testing.hpp>

BREAKEVEN_EQUALITY_TESTS(seven_point);

// The suite shows that all series agree with the loop. A known value shows that the loop is right.
TEST(Stencil, AddsSevenNeighbours) {
  const breakeven::Runner stencil("seven_point", {.plugins = {BREAKEVEN_PLUGINS}});
  const std::vector<std::int64_t> x = {1, 2, 3, 4, 5, 6, 7, 8};
  std::vector<std::int64_t> y(2);
  stencil({x}, {y});
  EXPECT_THAT(y, breakeven::testing::EqualsExactly(std::vector{28, 35}));
}
