// Standard output for results, standard error for everything else.
#pragma once

#include <string>

namespace breakeven {

/// Throws UsageError if standard output does not take it.
void print(std::string_view text);

/// One line on standard error.
void tell(std::string_view line);

/// The width at which to wrap sentences; zero unless standard output is a terminal.
std::size_t output_width();

/// A bar with the time left on a terminal, and otherwise a line per stage.
class Progress {
 public:
  /// `total_s` is a rough guess at the time for all the work. `limit_s` is when it must end; zero if never.
  Progress(double total_s, double limit_s);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void begin_stage(const std::string& stage);
  /// The next piece of work is guessed at `guess_s`, and the one before is done.
  void begin_step(double guess_s);
  void set_detail(std::string detail) { detail_ = std::move(detail); }
  void draw();
  /// Before anything else is written to standard error.
  void clear();

 private:
  [[nodiscard]] double left_s() const;

  bool on_terminal_;
  double total_s_;
  double limit_s_;
  double start_s_;
  double done_s_ = 0;
  double step_s_ = 0;
  double step_start_s_;
  double drawn_s_ = -1;
  std::string stage_;
  std::string detail_;
};

}  // namespace breakeven
