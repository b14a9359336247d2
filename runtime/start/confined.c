/* A start in the sandbox: whose grants count, and which of the host's libraries come along. */
#include "runtime/start/start.h"

#include "common/base/warnings.h"
#include "common/format/template.h"
#include "common/system/driver_names.h"
#include "runtime/gpu/drivers.h"
#include "runtime/gpu/fabric.h"
#include "runtime/libraries/host_libraries.h"
#include "runtime/sandbox/sandbox.h"
#include "runtime/start/user_copies.h"

#include <stdlib.h>
#include <unistd.h>

struct start {
	const struct call *call;
	const char *root;
};

static int start_inside(void *context)
{
	const struct start *start = context;
	const struct launch *launch = &start->call->bundle.launch;
	struct error err;
	cleanup(findings_free) struct findings findings = { 0 };
	/* The probe is the bundle's code too, so that of a distrusted bundle runs only in here. */
	struct prober prober = prober_of_tree(start->root);
	if (start->call->is_distrusted && launch->drivers.requires_gpu)
		drivers_examine(&launch->drivers, &launch->cuda_files,
				launch->drivers.has_probe ? &prober : NULL, &findings);
	int status = EXIT_BUNDLE_FAILED;
	if (findings_fail(&findings, &err) == 0)
		status = call_become_program(start->call, start->root, &err);
	error_add_context(&err, "%s", start->call->self);
	error_print(&err);
	return status;
}

static int make_policy(const struct call *call, const char *root, struct pool *pool,
		       struct policy *policy, struct error *err)
{
	vector_each (word, &call->bundle.launch.grants)
		if (!call->is_distrusted &&
		    policy_add(policy, pool_keep(pool, template_expand(*word, root, call->self)),
			       err) < 0)
			return -1;
	if (!call->is_distrusted && user_copies_allow(&call->bundle.launch, pool, policy, err) < 0)
		return -1;
	vector_each (word, &call->grants) {
		const char *path = policy_word_path(*word);
		if (policy_add(policy, *word, err) < 0)
			return -1;
		if (path && access(path, F_OK) < 0)
			return fail_errno(err, cure("create it first, or allow its folder"),
					  "cannot allow %s", *word);
	}
	if (call->bundle.launch.drivers.requires_gpu && !policy->gpu)
		return fail(
			err,
			cure("pass %s gpu", call->is_distrusted ? "--allow" : "--holdall-allow"),
			"it requires a GPU, and the sandbox shows none [no-device]");
	return 0;
}

int call_start_confined(const struct call *call, const char *root, struct error *err)
{
	const struct launch *launch = &call->bundle.launch;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup(policy_free) struct policy policy = { 0 };
	cleanup(stamp_free) struct stamp files = { 0 };
	if (make_policy(call, root, &pool, &policy, err) < 0 ||
	    (policy.gpu &&
	     drivers_prepare(launch, root, call->is_distrusted ? GPU_NO_CHECK : GPU_CHECK, &files,
			     err) < 0) ||
	    host_libraries_link(launch, root, call->is_distrusted ? NULL : &files, err) < 0)
		return EXIT_BUNDLE_FAILED;
	if (policy.net && (launch->drivers.kinds & DRIVER_INFINIBAND) && fabric_host_has_devices())
		warn("no-infiniband", cure("run it without the sandbox"),
		     "the sandbox shows no InfiniBand device, so NCCL, UCX and MPI will use TCP");
	/* The links must be made now, since the cache is read-only inside. */
	free(call_name_link(call, root));
	free(call_argv0(call, root));
	struct start start = { .call = call, .root = root };
	const struct sandboxed program = { .policy = &policy,
					   .root = root,
					   .host_files = &files.used,
					   .start = start_inside,
					   .context = &start };
	sandbox_run(&program, err);
	return EXIT_BUNDLE_FAILED;
}
