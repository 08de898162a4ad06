// Answers that are known without the reference, in every series.
#include <gmock/gmock.h>

#include <cmath>

#include "common/random.hpp"
#include "harness/measure/trial.hpp"
#include "tests/support/test_rig.hpp"

namespace breakeven::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::IsNan;

class KnownValues : public DeviceTest {
 protected:
  // Hands the first output of each series that applies to `expect`.
  template <class T, class Expect>
  void in_every_series(const std::string& workload, Index size, const Params& params,
                       const std::vector<std::vector<T>>& inputs, const std::vector<Shape>& shapes,
                       const Expect& expect) {
    Source source;
    for (const auto& input : inputs) source.arrays.push_back(bytes_in(input));
    TestCase test(rig(), workload, size, params, source, shapes, type_of<T>());
    const std::vector<Buffer>& buffers = test.bench.problem().buffers;
    const auto output = std::find_if(buffers.begin(), buffers.end(), is_output);
    int ran = 0;
    for (const Contender& contender : contenders(workload, type_of<T>())) {
      Measurement row = contender.row(test.subject, size, test.bench.problem());
      SCOPED_TRACE(row.name() + " " + row.variant);
      Tuning tuning = TestCase::usual_tuning;
      tuning.threads = knobs_of(row.series).threads ? 3 : 1;
      tuning.chunk_items = contender.series->side == Side::cpu ? 0 : ceil_div(size, 7);
      with_series(test.bench, contender, tuning, row, [&](Series& series) {
        check_series(test.bench, series, row);
        const auto* values = reinterpret_cast<const T*>(series.outputs()[output - buffers.begin()]);
        expect(std::vector<T>(values, values + output->count));
        ++ran;
      });
      EXPECT_TRUE(row.status == Status::ok || row.reason == "too few items to cut into chunks") << row.reason;
    }
    EXPECT_GE(ran, 7);
  }
};

TEST_F(KnownValues, DistancesOfAThreeFourFiveTriangle) {
  const auto expect = [&](const char* metric, double first, double second) {
    for (const char* workload : {"distance", "pairwise"}) {
      in_every_series<double>(workload, 2, {{"dim", 2.0}, {"metric", metric}}, {{3, 0, 1, 1}, {0, 4, 2, 2}},
                              {{2, 2}, {2, 2}}, [&](const auto& d) {
                                EXPECT_THAT(d.front(), DoubleNear(first, 1e-15)) << metric;
                                EXPECT_THAT(d.back(), DoubleNear(second, 1e-15)) << metric;
                              });
    }
  };
  expect("euclidean", 5, std::sqrt(2));
  expect("sqeuclidean", 25, 2);
  expect("manhattan", 7, 2);
  expect("cosine", 1, 0);
}

TEST_F(KnownValues, NearbyLargeCoordinatesDoNotCancel) {
  for (const char* workload : {"distance", "pairwise"}) {
    in_every_series<float>(workload, 1, {{"dim", 1.0}}, {{512695}, {512804}}, {{1, 1}, {1, 1}},
                           [](const auto& d) { EXPECT_THAT(d, ElementsAre(109)); });
  }
}

TEST_F(KnownValues, ARowIsAtDistanceZeroFromItself) {
  constexpr Index rows = 70;
  constexpr Index dim = 37;
  std::vector<float> a(rows * dim);
  Random random(5);
  for (float& value : a) value = static_cast<float>(1e5 * (random.uniform() - 0.3));
  for (const char* metric : {"euclidean", "sqeuclidean", "manhattan", "cosine"}) {
    const Params params = {{"dim", double{dim}}, {"metric", metric}};
    in_every_series<float>("pairwise", rows, params, {a}, {{rows, dim}}, [&](const auto& d) {
      for (Index i = 0; i < rows; ++i) ASSERT_EQ(d[i * rows + i], 0) << metric << ", row " << i;
    });
    in_every_series<float>("distance", rows, params, {a, a}, {{rows, dim}, {rows, dim}},
                           [&](const auto& d) { EXPECT_THAT(d, ::testing::Each(0)) << metric; });
  }
}

TEST_F(KnownValues, CosineTakesRowsOfVeryDifferentLengths) {
  in_every_series<float>("pairwise", 2, {{"dim", 2.0}, {"metric", "cosine"}}, {{1e-15F, 0, 1e15F, 1e15F}},
                         {{2, 2}}, [](const auto& d) {
                           const auto apart = ::testing::FloatNear(1 - std::sqrt(0.5F), 1e-6F);
                           EXPECT_THAT(d, ElementsAre(0, apart, apart, 0));
                         });
}

TEST_F(KnownValues, PairwiseTakesSidesOfDifferentLengths) {
  in_every_series<float>("pairwise", 3, {{"dim", 1.0}}, {{0, 10}, {1, 2, 4}}, {{2, 1}, {3, 1}},
                         [](const auto& d) { EXPECT_THAT(d, ElementsAre(1, 2, 4, 9, 8, 6)); });
}

TEST_F(KnownValues, ANanOrAZeroVectorStaysInItsOwnRow) {
  std::vector<float> a(std::size_t{40} * 5, 1);
  const std::vector<float> b(a.size(), 2);
  a[std::size_t{20} * 5 + 4] = NAN;
  std::fill_n(a.begin() + Index{30} * 5, 5, 0);
  in_every_series<float>("distance", 40, {{"dim", 5.0}, {"metric", "cosine"}}, {a, b}, {{40, 5}, {40, 5}},
                         [](const auto& d) {
                           EXPECT_THAT(d[20], IsNan());
                           EXPECT_THAT(d[30], IsNan());
                           EXPECT_EQ(std::count(d.begin(), d.end(), 0), 38);
                         });
}

TEST_F(KnownValues, SumOfOnesDoesNotStall) {
  constexpr Index n = Index{1} << 25;
  in_every_series<float>("sum", n, {}, {std::vector<float>(n, 1)}, {{n}},
                         [](const auto& sum) { EXPECT_THAT(sum, ElementsAre(33554432)); });
}

TEST_F(KnownValues, DotOfManyEqualTermsDoesNotStall) {
  constexpr Index n = Index{1} << 25;
  in_every_series<float>(
      "dot", n, {}, {std::vector<float>(n, 0.1F), std::vector<float>(n, 0.2F)}, {{n}, {n}},
      [](const auto& dot) { EXPECT_THAT(dot, ElementsAre(::testing::FloatNear(671088.66F, 5))); });
}

TEST_F(KnownValues, MinMaxPassesOverNanAndFindsExtremesAtEitherEnd) {
  std::vector<float> x(5003, NAN);
  const auto expect = [&](float least, float most) {
    in_every_series<float>("minmax", 5003, {}, {x}, {{5003}},
                           [&](const auto& range) { EXPECT_THAT(range, ElementsAre(least, most)); });
  };
  expect(INFINITY, -INFINITY);
  x[0] = 7;
  x[2500] = 1;
  x[5002] = -3;
  expect(-3, 7);
}

TEST_F(KnownValues, PolyFollowsItsCoefficients) {
  // x^2 / 8 - x / 4 + 3 / 8, and at x = -1 the sum of all |c|.
  in_every_series<float>("poly", 2, {{"degree", 2.0}}, {{2, 4}}, {{2}},
                         [](const auto& y) { EXPECT_THAT(y, ElementsAre(0.375, 1.375)); });
  in_every_series<float>("poly", 1, {{"degree", 80.0}}, {{-1}}, {{1}},
                         [](const auto& y) { EXPECT_THAT(y, ElementsAre(45.125)); });
}

TEST_F(KnownValues, TwoBodiesPullEachOtherByTheOthersMass) {
  // They are 4 apart, which a softening of 3 makes 5.
  in_every_series<double>(
      "nbody", 2, {{"softening", 3.0}}, {{1, 0, 7, 125, 1, 4, 7, 250}}, {{2, 4}}, [](const auto& a) {
        EXPECT_THAT(a, ElementsAre(0, DoubleNear(8, 1e-14), 0, 0, DoubleNear(-4, 1e-14), 0));
      });
}

TEST_F(KnownValues, AxpyUpdatesY) {
  in_every_series<float>("axpy", 3, {{"a", 2.0}}, {{1, 2, 3}, {10, 20, 30}}, {{3}, {3}},
                         [](const auto& y) { EXPECT_THAT(y, ElementsAre(12, 24, 36)); });
}

TEST_F(KnownValues, ChainFollowsItsClosedForm) {
  in_every_series<double>("chain", 2, {}, {{2, -1}}, {{2}}, [](const auto& y) {
    EXPECT_THAT(y, ElementsAre(2, DoubleNear(2 - 3 * std::pow(1 - 0x1p-10, 300), 1e-13)));
  });
}

}  // namespace
}  // namespace breakeven::testing
