// Every kernel's check against faults that any kernel can have. Each mutant is the classic kernel
// with one fault, run through the same trial as a variant.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "harness/measure/measure.hpp"
#include "harness/plan/awkward_sizes.hpp"
#include "harness/run/references.hpp"
#include "harness/support/module.hpp"

namespace polybench {
namespace {

double get(const Array& array, Index flat) {
  return with_type(array.type, [&]<class T>(T) {
    return static_cast<double>(static_cast<T*>(array.address)[flat]);
  });
}

void set(const Array& array, Index flat, double value) {
  with_type(array.type,
            [&]<class T>(T) { static_cast<T*>(array.address)[flat] = static_cast<T>(value); });
}

std::vector<double> values_of(const Array& array) {
  std::vector<double> values(array.size());
  for (Index flat = 0; flat < array.size(); flat++)
    values[flat] = get(array, flat);
  return values;
}

std::vector<Index> cells_of(const Array& array, int part) {
  std::vector<Index> cells;
  for (Index flat = 0; flat < array.size(); flat++)
    if (array.part_of(array.cell_at(flat)) == part) cells.push_back(flat);
  return cells;
}

void transpose(const Array& array) {
  const std::size_t width = size_of(array.type);
  auto* bytes = static_cast<std::byte*>(array.address);
  for (Index i = 0; i < array.shape[0]; i++)
    for (Index j = 0; j < i; j++) {
      std::byte* below = bytes + (i * array.shape[0] + j) * width;
      std::swap_ranges(below, below + width, bytes + (j * array.shape[0] + i) * width);
    }
}

struct Subject {
  Kernel kernel;
  ElementType type;
};

void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.kernel.name(); }

class Mutation : public testing::TestWithParam<Subject> {
 protected:
  using Code = std::function<void(const Problem&)>;

  void SetUp() override { use_sizes(gate_sizes(kernel_)); }

  void use_sizes(const Sizes& sizes) {
    case_.emplace(kernel_, type_, sizes, 1);
    const ElementType wide = reference_type(type_);
    Trial trial = trial_of([&](const Problem& problem) { classic(problem, wide); }, wide);
    trial.reset();
    trial.run();
    trial.store_as_reference();
  }

  void classic(const Problem& problem, ElementType type) const {
    problem.call_classic(
        seq_.get<const ClassicKernel>(std::string("polybench_classic_") + name_of(type)));
  }
  void classic(const Problem& problem) const { classic(problem, type_); }

  Status status_of(const Code& code) {
    Trial trial = trial_of(code, type_);
    return verify(trial).status;
  }

  /// Calls `visit(array, part)` for each judged part of each output.
  void each_part(auto visit) {
    for (std::size_t index = 0; index < problem().arrays.size(); index++) {
      const Array& array = problem().arrays[index];
      for (int part = 0; array.is_output() && part < std::max<int>(array.parts.size(), 1); part++) {
        SCOPED_TRACE(array.name + ", part " + std::to_string(part));
        visit(index, part);
      }
    }
  }

  const Problem& problem() const { return case_.value().problem; }
  const Sizes& sizes() const { return case_.value().stored.sizes; }

  const Kernel& kernel_ = GetParam().kernel;
  const ElementType type_ = GetParam().type;
  const Module problem_module_{kernel_.problem_module()};
  const KernelModule& module_ = problem_module_.get<const KernelModule>("polybench_kernel");

 private:
  Trial trial_of(const Code& code, ElementType run_type) {
    return Trial({.backend = *backend_,
                  .kernel = module_,
                  .variant = [code](const Problem& problem, Workspace&) { code(problem); },
                  .classic = true,
                  .method = {},
                  .threads = 1,
                  .knobs = {},
                  .timeout_seconds = 0,
                  .sizes = sizes(),
                  .case_type = type_,
                  .run_type = run_type,
                  .store = case_.value().store.number(),
                  .access = CaseStore::Access::write});
  }

  const Module seq_{kernel_.variants().front().module};
  const std::unique_ptr<Backend> backend_{Module(Folders::of_this_program().backend_module("seq"))
                                              .get<BackendEntry>("polybench_backend")()};
  std::optional<PreparedCase> case_;
};

TEST_P(Mutation, TheUnchangedKernelPasses) {
  EXPECT_EQ(status_of([&](const Problem& p) { classic(p); }), Status::ok);
  EXPECT_TRUE(problem().fingerprint.has_value());
}

TEST_P(Mutation, DoingNothingFails) {
  EXPECT_EQ(status_of([](const Problem&) {}), Status::wrong);
}

TEST_P(Mutation, OneWrongElementFails) {
  each_part([&](std::size_t index, int part) {
    const auto mutant = [&](const Problem& p) {
      classic(p);
      const std::vector<Index> cells = cells_of(p.arrays[index], part);
      double largest = 0;
      for (const Index flat : cells)
        largest = std::max(largest, std::abs(get(p.arrays[index], flat)));
      const Index victim = cells.at(cells.size() / 3);
      const double fault = type_ == ElementType::int32 ? 1 : 0.01 * largest;
      set(p.arrays[index], victim, get(p.arrays[index], victim) + fault);
    };
    EXPECT_EQ(status_of(mutant), Status::wrong);
  });
}

TEST_P(Mutation, ASkippedLastRowFails) {
  each_part([&](std::size_t index, int part) {
    const auto mutant = [&](const Problem& p) {
      const Array& array = p.arrays[index];
      const std::vector<double> before = values_of(array);
      classic(p);
      std::vector<Index> written = cells_of(array, part);
      std::erase_if(written, [&](Index flat) { return get(array, flat) == before[flat]; });
      const Index row = array.rank == 1 ? 1 : array.shape[array.rank - 1];
      for (const Index flat : written)
        if (flat / row == written.back() / row) set(array, flat, before[flat]);
    };
    EXPECT_EQ(status_of(mutant), Status::wrong);
  });
}

TEST_P(Mutation, OneValueThatIsNotANumberFails) {
  each_part([&](std::size_t index, int part) {
    const auto mutant = [&](const Problem& p) {
      classic(p);
      set(p.arrays[index], cells_of(p.arrays[index], part).back(),
          type_ == ElementType::int32 ? std::numeric_limits<int>::min() : std::nan(""));
    };
    EXPECT_EQ(status_of(mutant), Status::wrong);
  });
}

TEST_P(Mutation, ATransposedOperandFails) {
  Sizes square = sizes();
  for (auto& [name, value] : square)
    value = std::min<Index>(value, 41);
  use_sizes(square);
  for (std::size_t index = 0; index < problem().arrays.size(); index++) {
    const Array& declared = problem().arrays[index];
    if (!declared.has_input() || declared.rank != 2) continue;
    bool symmetric = false;
    const Status status = status_of([&](const Problem& p) {
      const std::vector<double> before = values_of(p.arrays[index]);
      transpose(p.arrays[index]);
      symmetric = values_of(p.arrays[index]) == before;
      classic(p);
      if (declared.role == Role::in) transpose(p.arrays[index]);
    });
    EXPECT_EQ(status, symmetric ? Status::ok : Status::wrong) << declared.name;
  }
}

class StepMutation : public Mutation {};

TEST_P(StepMutation, OneStepShortFails) {
  Sizes fewer = sizes();
  const std::string steps =
      std::ranges::find(problem().size_rules, true, &SizeRule::counts_steps)->name;
  std::ranges::find(fewer, steps, &Sizes::value_type::first)->second--;
  const auto mutant = [&](const Problem& p) {
    std::vector<void*> addresses(p.arrays.size());
    std::ranges::transform(p.arrays, addresses.begin(), &Array::address);
    classic(module_.define(type_, fewer, addresses));
  };
  EXPECT_EQ(status_of(mutant), Status::wrong);
}

class DoubleMutation : public Mutation {};

TEST_P(DoubleMutation, FloatArithmeticFails) {
  const auto mutant = [&](const Problem& p) {
    std::vector<std::vector<float>> narrow;
    std::vector<void*> addresses;
    for (const Array& array : p.arrays) {
      const std::vector<double> values = values_of(array);
      addresses.push_back(narrow.emplace_back(values.begin(), values.end()).data());
    }
    classic(module_.define(ElementType::float32, sizes(), addresses), ElementType::float32);
    each_part([&](std::size_t index, int part) {
      for (const Index flat : cells_of(p.arrays[index], part))
        set(p.arrays[index], flat, narrow[index][flat]);
    });
  };
  EXPECT_EQ(status_of(mutant), Status::wrong);
}

auto subjects_where(auto applies) {
  std::vector<Subject> subjects;
  for (const Kernel& kernel : all_kernels())
    for (const ElementType type : case_types)
      if (kernel.is_built() && kernel.has_type(type) &&
          applies(type, kernel.define(type, gate_sizes(kernel))))
        subjects.push_back({kernel, type});
  return testing::ValuesIn(subjects);
}

std::string subject_name(const testing::TestParamInfo<Subject>& info) {
  std::string name = info.param.kernel.name() + "_" + name_of(info.param.type);
  std::ranges::replace(name, '-', '_');
  return name;
}

bool always(ElementType, const Problem&) { return true; }
bool in_double(ElementType type, const Problem&) { return type == ElementType::float64; }
bool has_steps(ElementType, const Problem& problem) {
  return std::ranges::any_of(problem.size_rules, &SizeRule::counts_steps);
}

INSTANTIATE_TEST_SUITE_P(Kernels, Mutation, subjects_where(always), subject_name);
INSTANTIATE_TEST_SUITE_P(Kernels, StepMutation, subjects_where(has_steps), subject_name);
INSTANTIATE_TEST_SUITE_P(Kernels, DoubleMutation, subjects_where(in_double), subject_name);

}  // namespace
}  // namespace polybench
