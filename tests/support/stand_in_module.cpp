// The stand-in as a module, for tests that run the whole program.
#include "tests/support/stand_in_device.hpp"

BREAKEVEN_DEVICE_ENTRY_POINT(number) {
  if (number != 0) throw breakeven::Unavailable("there is only one stand-in");
  return new breakeven::testing::StandInDevice();
}
