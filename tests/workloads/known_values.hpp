// Answers that are known without the reference, in every series.
#pragma once

#include <gmock/gmock.h>

#include <cmath>

#include "base/random.hpp"
#include "harness/measure/trial.hpp"
#include "tests/support/fixtures.hpp"

namespace breakeven::testing {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsNan;
using ::testing::Pointwise;

class KnownValues : public DeviceTest {
 protected:
  /// Hands the first output of type `Out`, of each series that applies, to `expect`.
  template <class T, class Out = T>
  void in_every_series(
      const std::string& workload, Index size, const Params& params,
      const std::vector<std::vector<T>>& inputs, const std::vector<Shape>& shapes,
      const std::type_identity_t<std::function<void(const std::vector<Out>&)>>& expect) {
    Source source;
    for (const auto& input : inputs) source.arrays.push_back(bytes_in(input));
    TestCase test(processors(), workload, size, params, source, shapes, type_of<T>());
    const Problem& problem = test.loaded.problem();
    const auto output = std::find_if(
        problem.buffers.begin(), problem.buffers.end(),
        [](const Buffer& buffer) { return is_output(buffer) && buffer.type == type_of<Out>(); });
    int ran = 0;
    for (const Implementation& implementation : implementations(workload, type_of<T>())) {
      Measurement row = implementation.row(test.subject, size, problem);
      SCOPED_TRACE(row.name() + " " + row.variant);
      variant = row.variant;
      Tuning tuning = TestCase::usual_tuning;
      tuning.threads = info_of(row.series).has(knob::threads) ? 3 : 1;
      tuning.chunk_items = implementation.series->side == Side::cpu ? 0 : ceil_div(size, 7);
      with_series(test.loaded, implementation, tuning, row, [&](Series& series) {
        check_series(test.loaded, series, row);
        const auto* values =
            reinterpret_cast<const Out*>(series.outputs()[output - problem.buffers.begin()]);
        expect(std::vector<Out>(values, values + output->count));
        ++ran;
      });
      const bool needs_cuts =
          !problem.uncuttable.empty() && row.status == Status::skipped &&
          (info_of(row.series).has(knob::streams) || row.series == SeriesId::cpu_openmp);
      EXPECT_TRUE(row.status == Status::ok || row.reason.is(notices::too_few_items) ||
                  row.reason.is(notices::has_one_step) || needs_cuts || mkl_declined(row))
          << row.reason;
    }
    // Uncuttable work has no gpu/zero-copy.
    EXPECT_GE(ran, problem.uncuttable.empty() ? 7 : 6);
  }

  /// Of the series whose output `expect` has.
  std::string variant;
};

}  // namespace breakeven::testing
