/* What --add names: a path, or else a library's soname. */
#include "bundler/gather/gatherers/gatherers.h"

#include "bundler/resolve/uses.h"
#include "common/base/warnings.h"

#include <string.h>

static int add(const struct gathering *so_far, struct want want, struct wants *wants,
	       struct error *err)
{
	const char *given = want.requested_as;
	bool may_be_soname = !strchr(given, '/') && strstr(given, ".so");
	const struct source_path *path = source_given(so_far->source, given);
	const struct source_path *real = source_real(path);
	/* Beside a root, such a name means the root's library and not a file at hand. */
	if (may_be_soname && (!real || !source_is_host(so_far->source))) {
		want.soname = given;
		vector_push(&wants->files, want);
		return 0;
	}
	if (!real)
		return fail_errno(err, cure("specify a file, a directory or a library's soname"),
				  "--add %s", given);

	uint32_t driver_kind = resolver_driver_kind(so_far->resolver, path);
	if (driver_kind || is_link_stub(real->text)) {
		vector_push(&wants->facts.drivers_left_out, driver_kind);
		warn("driver", NO_CURE,
		     "left out %s: drivers come from the host, and link-time stubs do nothing",
		     given);
		return 0;
	}
	if (resolver_elf(so_far->resolver, real) ||
	    (source_is_file(real) && (source_status(real)->mode & 0111)))
		want.role = ROLE_HELPER;
	/* The links from the working directory to it are no part of the bundle. */
	want.path = given[0] == '/' ? path : source_place(path);
	vector_push(&wants->files, want);
	return 0;
}

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	bool *is_done = state;
	if (*is_done)
		return 0;
	*is_done = true;
	struct want want = {
		.reason = wants_reason(wants, REASON_OTHER, NULL, "added with --add"),
		.need = NEED_REQUESTED,
		.reach = REACH_ALWAYS,
		.by_name = true,
	};
	vector_each (addition, &so_far->request->additions) {
		want.requested_as = *addition;
		if (add(so_far, want, wants, err) < 0)
			return request_blame(so_far->request, *addition, err);
	}
	return 0;
}

const struct gatherer additions_gatherer = { .state_size = sizeof(bool), .run = run };
