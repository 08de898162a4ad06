// Every workload, variant, type, series and instruction set against the reference, on the cases
// that its description yields. For slow tools such as compute-sanitizer, BREAKEVEN_TEST_SERIES
// names one series, BREAKEVEN_TEST_FLOPS leaves out cases of more operations, and
// BREAKEVEN_TEST_STRIDE=N takes every N-th.
#include <fmt/format.h>

#include "common/parameters.hpp"
#include "cpu/isa.hpp"
#include "tests/support/fixtures.hpp"

namespace breakeven::testing {
namespace {

enum class Group : std::uint8_t { cpu, kernels, transfers };

struct Suite {
  std::string workload;
  Type dtype;
  Group group;
};

void PrintTo(const Suite& suite, std::ostream* out) {
  *out << suite.workload;
}

Group group_of(const Implementation& implementation) {
  if (implementation.series->side == Side::cpu) return Group::cpu;
  return implementation.series->data == Data::device ? Group::kernels : Group::transfers;
}

std::vector<Suite> suites() {
  std::vector<Suite> all;
  for (const Entry& entry : catalogue().entries()) {
    if (entry.workload->name == "faulty") continue;
    for (const Type dtype : dtypes_of(*entry.workload)) {
      // The stand-in's kernels are the CPU's again, so it has only the transfers to add, which one
      // type shows.
      all.push_back({entry.workload->name, dtype, on_real_gpu ? Group::kernels : Group::cpu});
      const bool has_kernels =
          has_module(entry.stem, library_kind) || !cpu::built_isas(entry.stem).empty();
      if (on_real_gpu || (dtype != Type::f64 && has_kernels))
        all.push_back({entry.workload->name, dtype, Group::transfers});
    }
  }
  return all;
}

std::size_t stride_for(const Suite& suite) {
  if (const char* asked = std::getenv("BREAKEVEN_TEST_STRIDE"))
    return std::max(1, std::stoi(asked));
  return !on_real_gpu && suite.group == Group::transfers ? 7 : 1;
}

std::vector<CheckCase> cases_for(const Workload& workload, Type dtype) {
  std::vector<CheckCase> cases =
      check_cases(workload, {workload.name, std::string(name_of(dtype))}, 1);
  if (const char* most = std::getenv("BREAKEVEN_TEST_FLOPS")) {
    std::erase_if(cases, [&](const CheckCase& check) {
      return plan_problem(workload, request_for(workload, check.subject, check.size)).flops >
             std::stod(most);
    });
  }
  return cases;
}

class Generated : public DeviceTest, public ::testing::WithParamInterface<Suite> {};

TEST_P(Generated, AgreesWithTheReference) {
  const Suite& suite = GetParam();
  const Workload& workload = *catalogue().find(suite.workload).workload;
  std::vector<Implementation> chosen = implementations(suite.workload, suite.dtype);
  std::erase_if(chosen, [&](const Implementation& implementation) {
    return group_of(implementation) != suite.group;
  });
  if (const char* only = std::getenv("BREAKEVEN_TEST_SERIES"))
    std::erase_if(chosen, [&](const Implementation& implementation) {
      return implementation.series->name != only;
    });
  ASSERT_FALSE(chosen.empty());

  const std::vector<CheckCase> cases = cases_for(workload, suite.dtype);
  ASSERT_FALSE(cases.empty());
  std::vector<Index> passed(chosen.size());
  for (std::size_t i = 0; i < cases.size(); i += stride_for(suite)) {
    const CheckCase& check = cases[i];
    LoadedProblem loaded(processors(), workload, request_for(workload, check.subject, check.size),
                         check.source);
    const bool can_be_cut =
        loaded.problem().uncuttable.empty() && loaded.problem().items > loaded.problem().granule;
    for (std::size_t c = 0; c < chosen.size(); ++c) {
      const Measurement row = check_implementation(loaded, chosen[c], check);
      if (row.status == Status::skipped && !can_be_cut && info_of(row.series).has(knob::streams))
        continue;
      if (row.reason.is(notices::has_one_step) || mkl_declined(row)) continue;
      if (row.series == SeriesId::cpu_openmp && !loaded.problem().uncuttable.empty() &&
          !loaded.problem().stages)
        continue;
      ASSERT_EQ(row.status, Status::ok)
          << row.name() << " (" << row.variant << "), " << check.label() << ": " << row.reason;
      ASSERT_GT(row.checked_values, 0);
      ++passed[c];
    }
  }
  std::vector<std::string> counts;
  for (std::size_t c = 0; c < chosen.size(); ++c) {
    counts.push_back(fmt::format("{} {} {}", chosen[c].series->name,
                                 chosen[c].setting.empty() ? chosen[c].variant : chosen[c].setting,
                                 passed[c]));
  }
  fmt::print("cases: {}\n", join(counts));
}

std::string suite_name(const ::testing::TestParamInfo<Suite>& test) {
  const char* groups[] = {"cpu", "kernels", "transfers"};
  return fmt::format("{}_{}_{}", test.param.workload, name_of(test.param.dtype),
                     groups[static_cast<int>(test.param.group)]);
}

INSTANTIATE_TEST_SUITE_P(Every, Generated, ::testing::ValuesIn(suites()), suite_name);

TEST(Cases, GiveAParameterWithoutTestedValuesASecondOne) {
  std::set<double> scales;
  for (const CheckCase& check :
       check_cases(*catalogue().find("skeleton").workload, {"skeleton", "f32"}, 1))
    scales.insert(std::get<double>(check.subject.params.at("scale")));
  EXPECT_EQ(scales, (std::set{0.5, 1.0}));
}

}  // namespace
}  // namespace breakeven::testing
