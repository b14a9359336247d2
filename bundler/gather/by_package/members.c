/* Gives a role to the package of each part, and to each package that --package names. */
#include "bundler/gather/by_package/by_package.h"

#include "bundler/packages/layout.h"

struct state {
	bool has_read_request;
	size_t next_part;
};

static int add_requested(const struct gathering *so_far, struct wants *wants, struct error *err)
{
	const struct source_path *program = source_real(so_far->facts.commands.items[0].path);
	const struct source_path *interpreter = so_far->facts.commands.items[0].program;
	vector_each (name, &so_far->request->packages) {
		const struct installed_package *package =
			packages_find(so_far->packages, *name, program) ?:
				packages_find(so_far->packages, *name, interpreter);
		if (!package) {
			error_set(err, cure("install it, or check its name"),
				  "--package %s: no such package is installed", *name);
			return request_blame(so_far->request, *name, err);
		}
		vector_push(&wants->facts.members,
			    (struct member){ .package = package,
					     .role = ROLE_HELPER,
					     .is_whole = true,
					     .reason = wants_reason(wants, REASON_OTHER, NULL,
								    "added with --package %s",
								    *name) });
	}
	return 0;
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	if (!state->has_read_request) {
		state->has_read_request = true;
		if (add_requested(so_far, wants, err) < 0)
			return -1;
	}

	cleanup(table_free) struct table raised = { 0 };
	for (; state->next_part < so_far->parts.count; state->next_part++) {
		const struct part *part = &so_far->parts.items[state->next_part];
		const struct installed_package *package = part->package;
		if (!package)
			continue;
		/* All of such an environment is there already. */
		if (gathering_is_in_environment(so_far, part->place))
			continue;
		/* A program that runs on its glibc needs only what the rules take from it. */
		if (package_is_sysroot(package))
			continue;
		if (part->role <= gathering_role_of(so_far, package) ||
		    part->role <= (uintptr_t)table_get(&raised, package->key))
			continue;
		table_put(&raised, package->key, (void *)(uintptr_t)part->role);
		vector_push(&wants->facts.members,
			    (struct member){
				    .package = package,
				    .role = part->role,
				    .reason = wants_reason(wants, REASON_OTHER,
							   source_real(part->place), "part of %s",
							   package->id.name),
			    });
	}
	return 0;
}

const struct gatherer members_gatherer = { .state_size = sizeof(struct state), .run = run };
