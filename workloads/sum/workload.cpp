#include <breakeven/short_form.hpp>

BREAKEVEN_REDUCTION(breakeven::Elements, breakeven::Add, .name = "sum",
                    .formula = "s = x[0] + x[1] + ... + x[n-1]", .exact_on_integers = true,
                    .stands_for_family = true)
