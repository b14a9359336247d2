/* Brokered calls on files, which only the Landlock back end needs.
 *
 * Landlock lets a program change the mode and times of any file that its user owns; the broker
 * allows that only where the program may write. And Landlock cannot open the names of the
 * program's threads in /proc without the rest of /proc; the broker opens just those. */
#pragma once

#include "runtime/sandbox/broker_call.h"

int64_t broker_perform_on_file(const struct broker_call *call);
