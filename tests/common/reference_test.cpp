// What the error bounds accept and reject.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "tests/support/test_rig.hpp"

namespace breakeven::testing {
namespace {

class Bounds : public ::testing::Test {
 protected:
  // Whether `value` passes as the only element of the output in slot `output`.
  static bool passes(TestCase& test, std::size_t output, float value) {
    Pointers outputs{};
    outputs[output] = reinterpret_cast<std::byte*>(&value);
    return test.bench.reference().check(outputs).passed();
  }

  StandInRig rig;
};

TEST_F(Bounds, AcceptFusedAndUnfusedMultiplyAdds) {
  const std::vector<float> x = {1 + 0x1p-12F};
  const std::vector<float> c = {-(1 + 0x1p-11F)};
  TestCase test(*rig.rig, "axpy", 1, {{"a", double{x[0]}}}, {.arrays = {bytes_in(x), bytes_in(c)}},
                {{1}, {1}});
  EXPECT_TRUE(passes(test, 1, 0));
  EXPECT_TRUE(passes(test, 1, 0x1p-24F));
  EXPECT_FALSE(passes(test, 1, 0x1p-20F));
  EXPECT_FALSE(passes(test, 1, NAN));
  EXPECT_FALSE(passes(test, 1, INFINITY));
}

TEST_F(Bounds, RejectASumThatStalls) {
  constexpr Index n = Index{1} << 25;
  const std::vector<float> ones(n, 1);
  TestCase test(*rig.rig, "sum", n, {}, {.arrays = {bytes_in(ones)}}, {{n}});
  EXPECT_TRUE(passes(test, 1, 33554432));
  EXPECT_FALSE(passes(test, 1, 16777216));
}

TEST_F(Bounds, RejectADotProductThatStalls) {
  constexpr Index n = Index{1} << 25;
  const std::vector<float> x(n, 0.1F);
  const std::vector<float> y(n, 0.2F);
  TestCase test(*rig.rig, "dot", n, {}, {.arrays = {bytes_in(x), bytes_in(y)}}, {{n}, {n}});
  EXPECT_TRUE(passes(test, 2, 671088.66F));
  EXPECT_FALSE(passes(test, 2, 524288));
}

TEST_F(Bounds, OnlyTheExactPassSeesOneDroppedElement) {
  constexpr Index n = 1000003;
  for (const bool small_integers : {false, true}) {
    TestCase test(*rig.rig, "sum", n, {}, {.small_integers = small_integers});
    const auto* x = reinterpret_cast<const float*>(test.bench.workspace().buffers()[0]);
    double all_but_last = 0;
    for (Index i = 0; i + 1 < n; ++i) all_but_last += x[i];
    EXPECT_TRUE(passes(test, 1, static_cast<float>(all_but_last + x[n - 1])));
    EXPECT_EQ(passes(test, 1, static_cast<float>(all_but_last)), !small_integers);
  }
}

TEST_F(Bounds, ANanPassesOnlyWhereTheReferenceHasOneAndPoisonNever) {
  const std::vector<float> x = {NAN};
  TestCase test(*rig.rig, "sum", 1, {}, {.arrays = {bytes_in(x)}}, {{1}});
  EXPECT_TRUE(passes(test, 1, NAN));
  EXPECT_FALSE(passes(test, 1, 0));
  EXPECT_FALSE(passes(test, 1, std::bit_cast<float>(-1)));
}

TEST_F(Bounds, ASampleHoldsTheEndsAndTheBordersAndNoBlockMayStayUnwritten) {
  constexpr Index n = 400000;
  TestCase test(*rig.rig, "distance", n);
  ASSERT_EQ(test.check("cpu/simd").status, Status::ok);
  Reference sampled(*test.entry.workload, Type::f32, test.bench.workspace(), {.flops_per_thread = 1});
  const Pointers outputs = test.bench.workspace().buffers();
  const std::vector<Index> borders = {0, Index{6560} * 30, n};
  ASSERT_TRUE(sampled.is_sampled());
  ASSERT_LT(sampled.check(outputs, borders).compared, n / 8);

  const auto first_bad = [&](Index index, float value) {
    auto* d = reinterpret_cast<float*>(outputs[2]);
    const float right = std::exchange(d[index], value);
    const Comparison result = sampled.check(outputs, borders);
    d[index] = right;
    return result.first ? result.first->index : -1;
  };
  for (const Index index : {Index{0}, n - 1, borders[1] - 1, borders[1]})
    EXPECT_EQ(first_bad(index, 99), index);
  for (Index index = 5; index < n; index += 30011)
    EXPECT_EQ(first_bad(index, std::bit_cast<float>(-1)), index);
}

TEST_F(Bounds, InputsAreSeededAndVaried) {
  const auto input = [&](std::uint64_t seed, std::size_t buffer) {
    TestCase test(*rig.rig, "distance", 100, {}, {.seed = seed});
    const auto* values = reinterpret_cast<const float*>(test.bench.workspace().buffers()[buffer]);
    return std::vector(values, values + 200);
  };
  const std::vector<float> a = input(1, 0);
  EXPECT_EQ(a, input(1, 0));
  EXPECT_NE(a, input(2, 0));
  EXPECT_NE(a, input(1, 1));
  EXPECT_EQ(std::set(a.begin(), a.end()).size(), a.size());
}

}  // namespace
}  // namespace breakeven::testing
