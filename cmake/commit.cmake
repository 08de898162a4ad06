# Writes the header that names the commit, at every build: cmake -DSOURCE=DIR -DHEADER=FILE -P ...
# A copy without a repository of its own may lie inside another project's, whose commit is not ours.
cmake_minimum_required(VERSION 3.22)
set(commit "")
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git describe --always --abbrev=10 --exclude=* --dirty=+changes
                  WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE commit
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT "${HEADER}" CONTENT "#define BREAKEVEN_COMMIT \"@commit@\"\n" @ONLY)
