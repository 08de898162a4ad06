// Finding and loading the modules that hold descriptions and kernels.
#pragma once

#include <breakeven/workload.hpp>

#include <filesystem>
#include <span>

namespace breakeven {

/// The folder above the program's own, which holds lib/ and share/. It moves with the program.
std::filesystem::path installation_root();

/// Where the built-in modules lie.
std::filesystem::path module_folder();

/// A symbol of a shared library, which stays loaded. Throws Unavailable with the loader's reason.
void* load_symbol(const std::filesystem::path& library, const char* symbol);

/// The variants in STEM.KIND.so, where KIND is an instruction set or "cuda". Throws Unavailable if that was
/// not built. The caller makes sure that the CPU has the instruction set: loading already runs its code.
std::span<const Variant> load_variants(const std::filesystem::path& stem, std::string_view kind);

bool has_module(const std::filesystem::path& stem, std::string_view kind);

/// The variant with this name, in this type. Throws Unavailable if there is none.
Kernel kernel_named(std::span<const Variant> variants, std::string_view name, Type type = Type::f32);

/// A workload whose description is in STEM.workload.so.
struct Entry {
  const Workload* workload = nullptr;
  std::filesystem::path stem;
};

class Catalogue {
 public:
  /// The built-in workloads, and those of the plug-ins: each a description module, or a folder of them.
  explicit Catalogue(const std::vector<std::string>& plugins = {});

  /// By family, then by name.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Throws UsageError with the nearest name.
  [[nodiscard]] const Entry& find(std::string_view name) const;

 private:
  std::size_t add_folder(const std::filesystem::path& folder);
  void add(const std::filesystem::path& file);

  std::vector<Entry> entries_;
};

}  // namespace breakeven
