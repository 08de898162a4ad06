#pragma once

namespace breakeven {

/// The commit that was built, with "+changes" if any file differed. Empty without git.
const char* commit();

}  // namespace breakeven
