#include <breakeven/testing.hpp>

BREAKEVEN_EQUALITY_TESTS(skeleton);
