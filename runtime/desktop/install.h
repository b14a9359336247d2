/* Puts a bundle's commands on the user's PATH and its menu entries into the desktop, and takes them
 * out again. The bundle stays where it is. */
#pragma once

#include "runtime/start/start.h"

int desktop_install(struct call *call, struct error *err);
int desktop_uninstall(const struct call *call, struct error *err);
