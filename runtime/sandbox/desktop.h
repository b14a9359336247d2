/* What the grants gpu, display and audio stand for on this host. */
#pragma once

#include "runtime/sandbox/view.h"

void desktop_add_to_view(struct view *view);
