#pragma once

#include <string>
#include <vector>

#include "analysis/card.hpp"
#include "analysis/model.hpp"

namespace breakeven {

/// A time with the range in which it should lie.
struct Ranged {
  double low_s = 0;
  double median_s = 0;
  double high_s = 0;
};

/// Carries the recorded times of one kernel to another size, other parameters, another type and
/// another card. docs/other-cards.md explains how. It refers to both cards.
class KernelModel {
 public:
  /// For each variant of the recorded subject that is most like this one. The first is that of the
  /// series with transfers. The card's own rows come before those of `reference`. Empty if neither
  /// has the workload. A variant that screens is left out where the card has no unit for that.
  static std::vector<KernelModel> all_for(const Subject& subject, const Card& card,
                                          const Card& reference);

  /// Gives a row the variant's name, and its screen.
  void describe(Measurement& row) const;
  /// Then it goes only by the sizes at which the recorded kernel did so.
  [[nodiscard]] bool screens() const { return rows_.back()->screen_flops > 0; }
  /// `has_other_values`: the time depends on the data, which is not what was recorded.
  [[nodiscard]] Ranged at(Index size, const Work& work, bool has_other_values) const;

 private:
  KernelModel(const Subject& subject, const Card& card, const Card& recorded,
              std::vector<const Measurement*> rows);

  /// What a screen's product takes at the peak of its unit.
  [[nodiscard]] double product_s(const Card& card, const Work& work) const;
  /// What the work takes where it fills the card.
  [[nodiscard]] double flowing_s(const Card& card, const Work& work) const;

  const Card& card_;
  const Card& recorded_;
  /// By size.
  std::vector<const Measurement*> rows_;
  bool has_other_params_;
  bool has_other_type_;
  double fixed_s_;
  /// The kernel's time over that of each limit, where that limit binds.
  double memory_factor_;
  double arithmetic_factor_;
};

}  // namespace breakeven
