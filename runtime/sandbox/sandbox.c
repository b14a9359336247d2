/* Chooses the back end. */
#include "runtime/sandbox/sandbox.h"

#include "common/base/text.h"
#include "runtime/sandbox/landlock.h"
#include "runtime/sandbox/streams.h"
#include "runtime/sandbox/supervisor.h"

#include <stdlib.h>
#include <unistd.h>

/* The back ends that may be tried. */
struct choice {
	bool namespaces;
	bool landlock;
	int landlock_abi; /* the kernel's, or a lower one that was asked for */
};

static int read_choice(struct choice *choice, struct error *err)
{
	const char *name = getenv("HOLDALL_SANDBOX");
	*choice = (struct choice){ .landlock_abi = landlock_abi() };
	if (!name || !*name) {
		choice->namespaces = true;
		choice->landlock = true;
		return 0;
	}
	const char *suffix = text_after(name, "landlock-");
	long highest_abi = suffix ? strtol(suffix, NULL, 10) : 0;
	if (highest_abi > 0 && highest_abi < choice->landlock_abi)
		choice->landlock_abi = (int)highest_abi;
	choice->namespaces = text_equal(name, "namespaces");
	choice->landlock = text_equal(name, "landlock") || highest_abi > 0;
	if (!choice->namespaces && !choice->landlock)
		return fail(err, cure("choose namespaces, landlock or landlock-ABI, or unset it"),
			    "HOLDALL_SANDBOX=%s names no back end", name);
	return 0;
}

/* The kind, errnum and first cure are those of `cause`, which is one of the two errors. */
static int fail_without_back_end(const struct error *namespaces, const struct error *landlock,
				 const struct error *cause, struct error *err)
{
	error_set(err, cause->cure, "cannot make the sandbox (user namespaces: %s. Landlock: %s)",
		  namespaces->message, landlock->message);
	err->kind = cause->kind;
	err->errnum = cause->errnum;
	return fail_with_cure(err, "allow unprivileged user namespaces, or use Linux 5.13 or later "
				   "with landlock in its lsm= list");
}

static int try_back_ends(struct setup *setup, const struct choice *choice, struct error *err)
{
	struct error namespaces = { .message = "not chosen" };
	struct error landlock = { .message = "not chosen" };
	const struct error *last = &namespaces;
	if (choice->namespaces) {
		setup->confinement.has_namespaces = true;
		if (supervisor_run(setup, err) == SUPERVISOR_FAILED)
			return -1;
		namespaces = *err;
	}
	if (choice->landlock && choice->landlock_abi == 0) {
		error_set(&landlock, NO_CURE, "not in this kernel");
	} else if (choice->landlock) {
		setup->confinement.has_namespaces = false;
		if (supervisor_run(setup, err) == SUPERVISOR_FAILED)
			return -1;
		landlock = *err;
		last = &landlock;
	}
	return fail_without_back_end(&namespaces, &landlock, last, err);
}

int sandbox_run(const struct sandboxed *program, struct error *err)
{
	struct choice choice;
	if (read_choice(&choice, err) < 0 || streams_refuse_folders(err) < 0)
		return -1;
	cleanup(view_free) struct view view;
	view_make(&view, program->policy, program->root, program->host_files);
	struct setup setup = {
		.confinement = { .view = &view, .landlock_abi = choice.landlock_abi },
		.program = program,
		.user = geteuid(),
		.group = getegid(),
	};
	if (signals_capture(&setup.signals, err) < 0)
		return -1;
	return try_back_ends(&setup, &choice, err);
}
