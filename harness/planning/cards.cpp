#include "harness/planning/cards.hpp"

#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "common/parameters.hpp"
#include "record/run_file.hpp"

namespace breakeven {
namespace {

namespace fs = std::filesystem;

// A file in cards/ holds published figures, and one in recordings/ is a results.json.
fs::path shipped(const char* folder, const std::string& name = "") {
  const fs::path path = installation_root() / "share" / "breakeven" / folder;
  return name.empty() ? path : path / (name + ".json");
}

PublishedFigures figures_in(const fs::path& path) try {
  const json::Parsed file = json::parse(read_file(path));
  const auto figure = [&](const char* name) {
    // Far beyond any card, and still an Index.
    constexpr double most = 1e18;
    const double value = file.at(name).at("value").get<double>();
    if (!(value >= 1 && value <= most))
      throw UsageError(printable(path.string()) + ": the value of " + name +
                       " must be from 1 to 1e18");
    return value;
  };
  const auto if_given = [&](const char* name) {
    return file.contains(name) ? Figure(figure(name)) : Figure();
  };
  const auto count = [&](const char* name) { return static_cast<Index>(figure(name)); };
  return {.device = {.name = file.at("name"),
                     .compute_capability = file.at("compute_capability"),
                     .multiprocessors = count("multiprocessors"),
                     .memory_bytes = count("memory_bytes"),
                     .cache_bytes = count("cache_bytes")},
          .memory_bytes_per_s = figure("memory_bytes_per_s"),
          .flops = {figure("flops_f32"), figure("flops_f64"), if_given("flops_f16")},
          .sustained_flops = if_given("sustained_flops_f32"),
          .upload_bytes_per_s = figure("upload_bytes_per_s"),
          .download_bytes_per_s = figure("download_bytes_per_s")};
} catch (const json::Parsed::exception& error) {
  throw UsageError(printable(path.string() + ": it is no card's file: " + error.what()));
}

Card recorded_card(const fs::path& path) {
  const Run run = load_run(path);
  if (has_mixed_hardware(run))
    throw UsageError("the recording is merged from different machines; name one of its shards");
  if (run.recording && run.recording->date.empty())
    throw UsageError(printable(path.string()) + ": its " + gpu_name_of(run.recording->machine) +
                     " was itself predicted; name that card as `list --gpus` does");
  Card card = card_of(run);
  if (run.is_imported() || (card.rows.empty() && !is_whole(card.profile.card)))
    throw UsageError(printable(path.string()) +
                     ": it holds no times of a GPU, and no probe of one");

  return card;
}

// It takes a moment to read, so that happens once.
const std::shared_ptr<const Card>& reference_card() {
  static const auto card = std::make_shared<const Card>(
      has_cards() ? recorded_card(shipped("recordings", usual_card)) : Card());
  return card;
}

Structure structure_of(const SweepPlan& plan, Index size) {
  const Problem problem = plan.problem_at(size);
  const auto is_reread = [](const Buffer& buffer) {
    return buffer.reread && buffer.role != Role::scratch;
  };
  return {.items = problem.items,
          .granule = problem.granule,
          .obstacle = problem.uncuttable.empty()
                          ? Notice()
                          : notices::uncuttable(verbatim(problem.uncuttable)),
          .rereads = has(problem, is_reread) || has(problem, is_carry),
          .has_own_values = !plan.shapes.empty() && (problem.depends_on_values || problem.uneven ||
                                                     problem.count_flops != nullptr),
          .may_screen = problem.may_screen};
}

}  // namespace

bool has_cards() {
  return fs::exists(shipped("recordings", usual_card));
}

std::vector<std::string> card_names() {
  std::vector<std::string> names;
  for (const char* folder : {"cards", "recordings"}) {
    std::error_code missing;
    for (const fs::directory_entry& file : fs::directory_iterator(shipped(folder), missing))
      names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return has_cards() ? names : std::vector<std::string>();
}

Card load_card(const std::string& name) {
  const std::vector<std::string> names = card_names();
  if (std::ranges::count(names, name) == 0) {
    std::error_code ignored;
    if (name.ends_with(".card.json")) return card_from(figures_in(name), *reference_card());
    if (fs::exists(name, ignored) || name.find_first_of("./") != std::string::npos)
      return recorded_card(name);
    throw UsageError(unknown_name("card", name, names));
  }
  if (name == usual_card) return *reference_card();
  if (fs::exists(shipped("recordings", name))) return recorded_card(shipped("recordings", name));
  return card_from(figures_in(shipped("cards", name)), *reference_card());
}

Fitting fitting_of(Card card) {
  return {std::make_shared<const Card>(std::move(card)), reference_card()};
}

std::function<Structure(const Measurement&)> structures_in(const std::vector<SweepPlan>& plans) {
  std::map<Subject, const SweepPlan*> by_subject;
  for (const SweepPlan& plan : plans) by_subject[plan.subject] = &plan;
  return [by_subject](const Measurement& row) {
    const auto found = by_subject.find(row);
    return found == by_subject.end() ? Structure{.items = row.size}
                                     : structure_of(*found->second, row.size);
  };
}

void add_named_defaults(Card& card, const std::vector<SweepPlan>& plans) {
  for (const SweepPlan& plan : plans) {
    Subject plain = plan.subject;
    for (const Parameter& parameter : plan.workload->parameters) {
      const auto named = plain.params.find(parameter.name);
      if (parameter.tuning && named != plain.params.end() &&
          named->second == recorded_value(parameter, parameter.initial))
        plain.params.erase(named);
    }
    const auto is_named = [&](const Measurement& row) { return plan.subject == row; };
    if (plain == plan.subject || std::ranges::any_of(card.rows, is_named)) continue;

    for (std::size_t i = 0, count = card.rows.size(); i < count; ++i) {
      if (plain == card.rows[i])
        card.rows.emplace_back(Measurement(card.rows[i])).params = plan.subject.params;
    }
  }
}

}  // namespace breakeven
