/* Hides the host from a run, one system call at a time, and keeps the run's journal.
 *
 * It needs neither namespaces nor root. It is an experiment and no sandbox: a program that wants to
 * can get around it. These are the tracer's functions, and their context is a `struct run`. */
#pragma once

#include "bundler/trace/file_call.h"

void hiding_before(void *context, struct file_call *call);
void hiding_after(void *context, const struct file_call *call, bool succeeded);
bool hiding_lists(void *context, const struct file_call *call, const char *name);
