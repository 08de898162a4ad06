#include "analysis/kernel_model.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "analysis/limits.hpp"

namespace breakeven {
namespace {

// A kernel within this factor of the memory's limit is bound by it. Any other is bound by its
// multiprocessors, whether by their arithmetic or by their atomics and shared memory.
constexpr double near_memory = 1.35;
// A kernel within this factor of the peak draws as much power as a matrix product.
constexpr double near_peak = 1.45;

// How far the time may be off for each way in which the problem is not the recorded one, as the
// logarithm of a factor.
constexpr double size_doubt = 0.1;
constexpr double card_doubt = 0.3;
constexpr double params_doubt = 0.4;
constexpr double type_doubt = 0.4;
constexpr double values_doubt = 1.2;

// Work without arithmetic still takes instructions for each byte.
double operations_in(const Work& work) {
  return work.flops > 0 ? work.flops : work.read_bytes + work.written_bytes;
}

// A parameter that only one of them names, such as `block`, counts as a small difference.
double unlikeness(const Subject& a, const Subject& b) {
  double sum = a.dtype == b.dtype ? 0 : 0.5;
  for (const auto& [name, value] : a.params) {
    const auto other = b.params.find(name);
    if (other == b.params.end() || other->second == value) {
      sum += other == b.params.end() ? 0.1 : 0;
      continue;
    }
    const double* x = std::get_if<double>(&value);
    const double* y = std::get_if<double>(&other->second);
    sum += x != nullptr && y != nullptr && *x * *y > 0 ? std::abs(std::log(*x / *y)) : 1;
  }
  return sum;
}

// One size shows no slope.
std::vector<const Measurement*> kernel_rows_like(const Subject& subject, const Card& card) {
  std::map<Subject, std::vector<const Measurement*>> by_subject;
  for (const Measurement& row : card.rows) {
    if (row.workload == subject.workload && row.series == SeriesId::gpu_kernel)
      by_subject[row].push_back(&row);
  }
  std::erase_if(by_subject, [](const auto& entry) {
    return entry.second.front()->size == entry.second.back()->size;
  });
  if (by_subject.empty() || !is_whole(card.profile.card)) return {};
  return std::ranges::min_element(
             by_subject, {}, [&](const auto& entry) { return unlikeness(subject, entry.first); })
      ->second;
}

// Of one variant. Where it did not screen, it ran the plain kernel, which has rows of its own.
// One screened size shows no slope, so the size before it is then kept too: the screen takes over
// where the two kernels are about level.
void keep_screened_sizes(std::vector<const Measurement*>& rows, const Card& card,
                         const Card& recorded) {
  const auto is_plain = [](const Measurement* row) { return row->screen_flops == 0; };
  const auto screened = std::ssize(rows) - std::ranges::count_if(rows, is_plain);
  if (screened == 0) return;
  std::ranges::stable_sort(rows, {}, &Measurement::size);
  if (screened == 1 && rows.size() > 1 && !is_plain(rows.back()))
    rows.erase(rows.begin(), rows.end() - 2);
  else
    std::erase_if(rows, is_plain);
  const std::string& unit = rows.back()->screen_dtype;
  if (rows.size() < 2 || card.profile.card.flops.of(unit) == 0 ||
      recorded.profile.card.flops.of(unit) == 0)
    rows.clear();
}

// Straight between the rows on a logarithmic axis of sizes, and constant beyond them.
double at_size(const std::vector<const Measurement*>& rows, Index size,
               const std::function<double(const Measurement&)>& value) {
  const auto above = std::ranges::lower_bound(rows, size, {}, &Measurement::size);
  if (above == rows.begin()) return value(*rows.front());
  if (above == rows.end()) return value(*rows.back());
  const Measurement& below = *above[-1];
  const auto over_below = [&](Index to) {
    return std::log(static_cast<double>(to) / static_cast<double>(below.size));
  };
  return std::lerp(value(below), value(**above), over_below(size) / over_below((*above)->size));
}

// How far it is to the nearer of the rows around a size. Between them, the data may outgrow a
// cache or the kernel may take a second pass, at a size that they do not show.
double doublings_into_gap(const std::vector<const Measurement*>& rows, Index size) {
  const auto above = std::ranges::lower_bound(rows, size, {}, &Measurement::size);
  if (above == rows.begin() || above == rows.end()) return 0;
  const auto doublings = [](Index from, Index to) {
    return std::log2(static_cast<double>(to) / static_cast<double>(from));
  };
  return std::min(doublings(above[-1]->size, size), doublings(size, (*above)->size));
}

}  // namespace

std::vector<KernelModel> KernelModel::all_for(const Subject& subject, const Card& card,
                                              const Card& reference) {
  std::vector<const Measurement*> rows = kernel_rows_like(subject, card);
  const Card& recorded = rows.empty() ? reference : card;
  if (rows.empty()) rows = kernel_rows_like(subject, reference);

  std::vector<KernelModel> models;
  while (!rows.empty()) {
    const std::string variant = rows.front()->variant;
    const auto others = std::stable_partition(
        rows.begin(), rows.end(), [&](const Measurement* row) { return row->variant == variant; });
    std::vector<const Measurement*> own(rows.begin(), others);
    keep_screened_sizes(own, card, recorded);
    if (!own.empty()) models.push_back(KernelModel(subject, card, recorded, std::move(own)));
    rows.erase(rows.begin(), others);
  }
  return models;
}

KernelModel::KernelModel(const Subject& subject, const Card& card, const Card& recorded,
                         std::vector<const Measurement*> rows)
    : card_(card),
      recorded_(recorded),
      rows_(std::move(rows)),
      has_other_params_(subject.params != rows_.front()->params),
      has_other_type_(subject.dtype != rows_.front()->dtype) {
  std::ranges::stable_sort(rows_, {}, &Measurement::size);
  fixed_s_ = std::min(time_of(*rows_.front()), least_kernel_s(recorded.profile.card));

  // Only what the last sizes add is sure to grow with the work: they may not fill the card yet.
  const Measurement& last = *rows_.back();
  const Work work = work_of(last);
  double grown_s = std::max(time_of(last) - fixed_s_, 0.0);
  const auto half = std::find_if(rows_.rbegin(), rows_.rend(), [&](const Measurement* row) {
    return 2 * row->size <= last.size;
  });
  if (half != rows_.rend() && operations_in(work_of(**half)) < operations_in(work)) {
    const double added_share = 1 - operations_in(work_of(**half)) / operations_in(work);
    grown_s = std::min(grown_s, (time_of(last) - time_of(**half)) / added_share);
  }

  // Beside its product, a screen compares scores in f32, whatever the data's type is.
  if (screens()) {
    memory_factor_ = 1;
    arithmetic_factor_ = std::max(0.0, grown_s - product_s(recorded, work)) *
                         recorded.profile.card.flops.f32 / work.flops;
    return;
  }

  const double by_memory = grown_s / device_memory_s(recorded.profile.card, work);
  const double by_arithmetic =
      grown_s * recorded.profile.card.flops.assumed_for(work.dtype) / operations_in(work);
  // A kernel hides how it would do against the limit that does not bind.
  const bool is_bound_by_memory = by_memory <= near_memory && by_memory <= by_arithmetic;
  memory_factor_ = is_bound_by_memory ? std::max(by_memory, 1 / at_best.memory) : 1;
  arithmetic_factor_ =
      std::max(1.0, is_bound_by_memory ? std::min(by_arithmetic, 1 / Efficiency().arithmetic)
                                       : by_arithmetic);
}

void KernelModel::describe(Measurement& row) const {
  const Measurement& recorded = *rows_.back();
  row.variant = recorded.variant;
  row.screen_dtype = recorded.screen_dtype;
  row.screen_flops = screens() ? row.flops * recorded.screen_flops / recorded.flops : 0;
}

double KernelModel::product_s(const Card& card, const Work& work) const {
  return work.flops / peak_for(card.profile.card.flops, *rows_.back());
}

double KernelModel::flowing_s(const Card& card, const Work& work) const {
  if (screens()) {
    return std::max(
        device_memory_s(card.profile.card, work),
        product_s(card, work) + arithmetic_factor_ * work.flops / card.profile.card.flops.f32);
  }

  const std::string& dtype = rows_.front()->dtype;
  double peak = card.profile.card.flops.assumed_for(dtype);
  if (arithmetic_factor_ <= near_peak && dtype == name_of(Type::f32) &&
      card.sustained_flops.is_known() && recorded_.sustained_flops.is_known())
    peak = recorded_.profile.card.flops.assumed_for(dtype) * card.sustained_flops /
           recorded_.sustained_flops;

  // In another type, the instructions that are no arithmetic keep their pace.
  constexpr double most_of_arithmetic = 2;
  const double in_own_type_s = work.dtype == dtype
                                   ? 0
                                   : std::min(arithmetic_factor_, most_of_arithmetic) * work.flops /
                                         card.profile.card.flops.assumed_for(work.dtype);
  const double fastest_peak =
      work.dtype == dtype ? peak : std::max(peak, card.profile.card.flops.assumed_for(work.dtype));
  return std::max({memory_factor_ * device_memory_s(card.profile.card, work),
                   arithmetic_factor_ * operations_in(work) / fastest_peak, in_own_type_s});
}

// What the flow does not explain is the time of one item's own steps, which no wider card shortens.
// Where the two are alike they overlap in part, so they add as the sides of a right triangle do.
Ranged KernelModel::at(Index size, const Work& work, bool has_other_values) const {
  const auto net_s = [&](const Measurement& row) { return std::max(0.0, time_of(row) - fixed_s_); };
  const auto flow_s = [&](const Measurement& row) { return flowing_s(recorded_, work_of(row)); };
  // As a power of the size, since an item's steps may grow with it, and rows may lie far apart.
  const double log_unfilled = at_size(rows_, size, [&](const Measurement& row) {
    return std::log(fixed_s_ +
                    std::sqrt(std::max(0.0, net_s(row) * net_s(row) - flow_s(row) * flow_s(row))));
  });
  double waiting_s = std::max(0.0, std::exp(log_unfilled) - fixed_s_);
  if (has_other_params_ && waiting_s > fixed_s_) {
    const Index near_size = std::clamp(size, rows_.front()->size, rows_.back()->size);
    const double recorded_operations =
        std::exp(at_size(rows_, near_size, [](const Measurement& row) {
          return std::log(operations_in(work_of(row)));
        }));
    const double growth = operations_in(work) / recorded_operations *
                          static_cast<double>(near_size) / static_cast<double>(size);
    waiting_s = fixed_s_ + (waiting_s - fixed_s_) * growth;
  }

  // The same card may keep more in its cache than its probe did.
  const bool is_same_card = &card_ == &recorded_;
  const double share =
      is_same_card
          ? at_size(rows_, size,
                    [&](const Measurement& row) { return std::min(1.0, net_s(row) / flow_s(row)); })
          : 1;
  const double seconds =
      fixed_s_ + std::hypot(waiting_s, (has_other_params_ || has_other_type_ ? 1 : share) *
                                           flowing_s(card_, work));

  const double doubt = std::hypot(
      std::hypot(size_doubt * (1 + doublings_into_gap(rows_, size)), is_same_card ? 0 : card_doubt),
      has_other_params_ ? params_doubt : 0, has_other_type_ ? type_doubt : 0);
  const double factor = std::exp(std::hypot(doubt, has_other_values ? values_doubt : 0));
  return {seconds / factor, seconds, seconds * factor};
}

}  // namespace breakeven
