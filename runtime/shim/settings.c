#include "runtime/shim/paths.h"

/* Alone in its file, so that the compiler cannot fold these placeholder values into the code. */
const struct shim_settings shim_settings = { .mark = SHIM_MARK };
