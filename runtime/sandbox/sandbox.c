/* Chooses the back end. */
#include "runtime/sandbox/sandbox.h"

#include "common/base/text.h"
#include "runtime/sandbox/landlock.h"
#include "runtime/sandbox/streams.h"
#include "runtime/sandbox/supervisor.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

/* The back ends that may be tried. */
struct choice {
	bool namespaces;
	bool landlock;
	int landlock_abi; /* the kernel's, or a lower one that was asked for */
};

/* Whether `name` is the back end's, alone or with "-ABI", which lowers the choice's ABI. */
static bool names_back_end(const char *name, const char *back_end, struct choice *choice)
{
	const char *rest = text_after(name, back_end);
	if (!rest || !*rest)
		return rest != NULL;
	if (rest[0] != '-' || !isdigit((unsigned char)rest[1]))
		return false;
	char *end;
	long highest_abi = strtol(rest + 1, &end, 10);
	if (highest_abi < choice->landlock_abi)
		choice->landlock_abi = (int)highest_abi;
	return *end == '\0';
}

static int read_choice(struct choice *choice, struct error *err)
{
	const char *name = getenv("HOLDALL_SANDBOX");
	*choice = (struct choice){ .landlock_abi = landlock_abi() };
	if (!name || !*name) {
		choice->namespaces = true;
		choice->landlock = true;
		return 0;
	}
	choice->namespaces = names_back_end(name, "namespaces", choice);
	choice->landlock = names_back_end(name, "landlock", choice);
	if (!choice->namespaces && !choice->landlock)
		return fail(err, cure("choose namespaces, landlock or landlock-ABI, or unset it"),
			    "HOLDALL_SANDBOX=%s is not a sandbox back end", name);
	return 0;
}

/* The kind, errnum and first cure are those of `cause`, which is one of the two errors. */
static int fail_without_back_end(const struct error *namespaces, const struct error *landlock,
				 const struct error *cause, struct error *err)
{
	error_set(err, cause->cure, "cannot create the sandbox (user namespaces: %s. Landlock: %s)",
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
		/* ABI 1 would deny each rename into another folder. */
		if (choice->landlock_abi >= LANDLOCK_WITH_REFER)
			setup->confinement.landlock_abi = choice->landlock_abi;
		if (supervisor_run(setup, err) == SUPERVISOR_FAILED)
			return -1;
		namespaces = *err;
	}
	if (choice->landlock && choice->landlock_abi == 0) {
		error_set(&landlock, NO_CURE, "not in this kernel");
	} else if (choice->landlock && setup->program->launch->has_mount_namespace) {
		error_set(&landlock, cure("pack it with --paths library"),
			  "it does not support --paths mount");
		last = &landlock;
	} else if (choice->landlock) {
		setup->confinement.has_namespaces = false;
		setup->confinement.landlock_abi = choice->landlock_abi;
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
	if (read_choice(&choice, err) < 0 || streams_check(program->policy, err) < 0)
		return -1;
	cleanup(view_free) struct view view;
	view_make(&view, program->policy, program->root, program->host_files);
	struct setup setup = {
		.confinement = { .view = &view, .explains = program->explains },
		.program = program,
		.user = geteuid(),
		.group = getegid(),
	};
	if (signals_capture(&setup.signals, err) < 0)
		return -1;
	return try_back_ends(&setup, &choice, err);
}
