// One subject's charts over its sizes. Each is empty where the rows do not allow it.
#pragma once

#include "harness/report/chapters/plotting.hpp"

namespace breakeven {

Chart time_chart(const Results& results, const Rows& rows);
Chart speed_up_chart(const Results& results, const Rows& rows);
Chart variants_chart(const Results& results, const Rows& rows);
Chart error_chart(const Results& results, const Rows& rows);
Chart model_chart(const Results& results, const Rows& rows);
Chart reuse_chart(const Results& results, const Rows& rows);

}  // namespace breakeven
