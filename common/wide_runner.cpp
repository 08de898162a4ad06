#include "common/wide_runner.hpp"

#include "common/comparison.hpp"
#include "common/convert.hpp"

namespace breakeven {
namespace {

bool is_shared(const Buffer& buffer) {
  return buffer.role == Role::in && !is_per_item(buffer);
}

}  // namespace

WideRunner::WideRunner(const Workspace& workspace, Index row_stride)
    : workspace_(workspace), problem_(workspace.problem()), row_stride_(row_stride) {
  for (Buffer& buffer : problem_.buffers) {
    if (!problem_.error.in_working_precision) buffer.type = wider(buffer.type);
  }
  for (std::size_t b = 0; b < problem_.buffers.size(); ++b) {
    if (is_shared(problem_.buffers[b])) whole_inputs_[b] = widened(b, {0, problem_.items});
  }
}

std::vector<std::byte> WideRunner::widened(std::size_t buffer, Range items) const {
  const Buffer& narrow = workspace_.problem().buffers[buffer];
  const Buffer& wide = problem_.buffers[buffer];
  std::vector<std::byte> elements(window_of(wide, items).bytes);
  if (is_input(narrow)) {
    const Window window = window_of(narrow, items);
    convert(narrow.type, workspace_.originals()[buffer] + window.offset, wide.type, elements.data(),
            window.bytes / size_of(narrow.type));
  }
  return elements;
}

WideRunner::Outputs WideRunner::run(Kernel loop, Range items, const Partials& partials,
                                    Index slot) const {
  StateSlot state;
  Chunk chunk{.problem = &problem_,
              .begin = items.begin,
              .items = items.size(),
              .state_slot = &state,
              .share = {.stride = row_stride_}};
  Outputs windows;
  for (std::size_t b = 0; b < problem_.buffers.size(); ++b) {
    const Buffer& buffer = problem_.buffers[b];
    if (is_shared(buffer)) {
      chunk.data[b] =
          const_cast<std::byte*>(whole_inputs_[b].data());  // Chunk::out refuses an input.
    } else if (!is_partial(buffer) && !is_carry(buffer) && !buffer.device_only) {
      windows[b] = widened(b, items);
      chunk.data[b] = windows[b].data() + window_of(buffer, items).lead;
    }
  }
  partials.bind(chunk.data, slot);
  StageThreads threads(workspace_.workers());
  if (problem_.stages) threads.lend_to(chunk);
  loop(chunk);
  for (std::size_t b = 0; b < problem_.buffers.size(); ++b) {
    if (!is_output(problem_.buffers[b])) windows[b] = std::vector<std::byte>();
  }
  return windows;
}

}  // namespace breakeven
