#include "harness/cli/svg_converter.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <thread>

#include "common/files/file.hpp"

namespace breakeven {
namespace fs = std::filesystem;
namespace {

// Its arguments go to it directly, never through a shell.
std::optional<pid_t> start_converter(const fs::path& figure, const fs::path& target,
                                     const std::string& format) {
  // An SVG's pixel is 1/96 inch.
  std::array<std::string, 6> words = {
      "rsvg-convert", "--format=" + format, format == "png" ? "--zoom=3.125" : "--zoom=1",
      "--output",     fs::absolute(target), fs::absolute(figure)};
  std::array<char*, 7> arguments{};
  std::transform(words.begin(), words.end(), arguments.begin(),
                 [](std::string& word) { return word.data(); });
  pid_t id = -1;
  return posix_spawnp(&id, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0 ? std::optional(id)
                                                                                           : std::nullopt;
}

// rsvg-convert leaves the resolution out, and a word processor would then show the figure three times too
// large. The chunk says 11811 pixels a metre, ends in its checksum, and goes after the 33 bytes of the
// header.
void mark_300_dpi(const fs::path& png) {
  using namespace std::string_view_literals;
  constexpr std::string_view chunk = "\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76"sv;
  std::string bytes = read_file(png);
  if (bytes.size() > 33 && bytes.find("pHYs") > bytes.find("IDAT"))
    replace_file(png, bytes.insert(33, chunk));
}

}  // namespace

bool convert_figures(const std::vector<fs::path>& figures, const std::vector<std::string>& formats) {
  std::deque<std::pair<pid_t, fs::path>> running;
  const auto finish_oldest = [&] {
    const auto [id, target] = running.front();
    running.pop_front();
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    if (status != 0) throw std::runtime_error("rsvg-convert could not write " + target.string());
    if (target.extension() == ".png") mark_300_dpi(target);
  };
  bool is_installed = true;
  for (const fs::path& figure : figures) {
    for (const std::string& format : formats) {
      const fs::path target = fs::path(figure).replace_extension(format);
      // One from an earlier report would show other numbers than its caption.
      fs::remove(target);
      if (running.size() >= std::clamp(std::thread::hardware_concurrency(), 1U, 8U)) finish_oldest();
      const std::optional<pid_t> id = is_installed ? start_converter(figure, target, format) : std::nullopt;
      is_installed = id.has_value();
      if (id) running.emplace_back(*id, target);
    }
  }
  while (!running.empty()) finish_oldest();
  return is_installed;
}

}  // namespace breakeven
