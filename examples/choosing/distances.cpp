// Usage: distances [RESULTS.json]
#include <breakeven/runner.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const breakeven::Runner distance("distance", {.results = argc > 1 ? argv[1] : ""});
  const std::vector<float> a = {0, 0, 1, 1};
  const std::vector<float> b = {3, 4, 6, 13};
  std::vector<float> d(2);
  const breakeven::Choice choice = distance({{a, {2, 2}}, {b, {2, 2}}}, {d});
  std::cout << d[0] << " and " << d[1] << ", on " << choice.series << "\n";
}
