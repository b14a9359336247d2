/* The confined process, from its fork to the program's start. */
#pragma once

#include "runtime/sandbox/broker.h"
#include "runtime/sandbox/keeper.h"

/* Returns in the keeper once the child is confined, and completes `broker`. */
pid_t inmate_start(const struct keeper *keeper, struct broker *broker, struct error *err);
