// The limits that a container or a batch system sets, in cgroups of version 1 or 2.
#pragma once

#include <breakeven/element.hpp>

#include <filesystem>
#include <vector>

namespace breakeven::cpu {

class Cgroups {
 public:
  /// `root` is where proc/ and sys/ are.
  explicit Cgroups(std::filesystem::path root = "/");

  /// `cores`, held to the tightest quota, and at least 1.
  [[nodiscard]] int threads_within(int cores) const;
  /// `free_bytes`, held to what the tightest limit leaves.
  [[nodiscard]] Index memory_within(Index free_bytes) const;

 private:
  /// The process's group and all above it. No controller stands for version 2.
  [[nodiscard]] std::vector<std::filesystem::path> folders(const std::string& controller) const;

  std::filesystem::path root_;
};

}  // namespace breakeven::cpu
