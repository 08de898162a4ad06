#include <breakeven/testing.hpp>

BREAKEVEN_EQUALITY_TESTS(vector_add);
