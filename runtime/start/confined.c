/* A start in the sandbox: whose grants count, and which of the host's libraries come along. */
#include "runtime/start/start.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/text.h"
#include "common/base/warnings.h"
#include "common/format/template.h"
#include "common/format/user_copies.h"
#include "common/system/driver_names.h"
#include "runtime/gpu/drivers.h"
#include "runtime/gpu/fabric.h"
#include "runtime/libraries/host_libraries.h"
#include "runtime/sandbox/sandbox.h"
#include "runtime/start/user_copies.h"

#include <stdlib.h>
#include <string.h>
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

/* The homes lie apart from the folders of --writable, where a sandboxed program could put a link in
 * a home's place. A stranger's bundle chooses its own name, so there its path counts too. */
static int make_lasting_home(const struct call *call, struct pool *pool, struct policy *policy,
			     struct error *err)
{
	struct user_data data = user_data_choose(getenv);
	if (!data.folder)
		return fail(err, cure("set HOME or XDG_DATA_HOME"), "cannot allow home");
	const char *name = call->bundle.launch.name;
	const char *path = pool_format(pool, "%s%s/.homes/%s", data.folder, data.rest, name);
	if (call->is_distrusted) {
		struct digest place = hash_bytes(call->self, strlen(call->self));
		path = pool_format(pool, "%s-%s", path, text_hex(place.bytes, 8).text);
	}
	char *real = make_folders(path, 0700) == 0 ? realpath(path, NULL) : NULL;
	if (!real)
		return fail_errno(err, cure("set XDG_DATA_HOME to a writable directory"),
				  "cannot create the home directory %s", path);
	policy->home_folder = pool_keep(pool, real);
	return 0;
}

static void warn_of_withheld_grants(const struct call *call, const char *root, struct pool *pool,
				    const struct policy *policy)
{
	cleanup_vector string_list withheld = { 0 };
	vector_each (word, &call->bundle.launch.grants) {
		const char *asked = pool_keep(pool, template_expand(*word, root, call->self));
		if (!policy_covers(policy, asked))
			string_list_add_once(&withheld, asked);
	}
	if (withheld.count)
		warn("not-granted", cure("pass --allow for each permission that you trust it with"),
		     "%s asks for %s, which was not granted", call->bundle.launch.name,
		     (char *)pool_keep(pool, string_list_join(&withheld, ", ")));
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
			return fail_errno(err, cure("create it first, or allow its directory"),
					  "cannot allow %s", *word);
	}
	if (call->bundle.launch.drivers.requires_gpu && !policy->gpu)
		return fail(
			err, cure("pass %sallow gpu", call->option_prefix),
			"the bundle requires a GPU, but the sandbox hides all GPUs [no-device]");
	if (call->is_distrusted)
		warn_of_withheld_grants(call, root, pool, policy);
	return policy->home ? make_lasting_home(call, pool, policy, err) : 0;
}

/* A display needs Mesa to draw in software, and sound needs ALSA's plug-ins. */
static int prepare_drivers(const struct call *call, const char *root, const struct policy *policy,
			   struct stamp *files, struct error *err)
{
	if (!policy->gpu && !policy->display && !policy->audio)
		return 0;
	enum gpu_check check = policy->gpu && !call->is_distrusted ? GPU_CHECK : GPU_NO_CHECK;
	return drivers_prepare(&call->bundle.launch, root, check, files, err);
}

/* Some programs look for the file that argv[0] names, and crash without it. */
static void show_bundle(const struct call *call, const struct policy *policy, struct stamp *files)
{
	cleanup_free char *word = xformat("read=%s", call->argv0);
	if (call->argv0[0] == '/' && !policy_covers(policy, word) &&
	    is_file_at(call->bundle.fd, call->argv0))
		stamp_use(files, call->argv0);
}

int call_start_confined(const struct call *call, const char *root, struct error *err)
{
	const struct launch *launch = &call->bundle.launch;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup(policy_free) struct policy policy = { 0 };
	cleanup(stamp_free) struct stamp files = { 0 };
	if (make_policy(call, root, &pool, &policy, err) < 0 ||
	    prepare_drivers(call, root, &policy, &files, err) < 0 ||
	    host_libraries_link(launch, root, call->is_distrusted ? NULL : &files, err) < 0)
		return EXIT_BUNDLE_FAILED;
	if (policy.net && (launch->drivers.kinds & DRIVER_INFINIBAND) && fabric_host_has_devices())
		warn("no-infiniband", cure("run it without the sandbox"),
		     "the sandbox hides all InfiniBand devices, so NCCL, UCX and MPI will use TCP");
	show_bundle(call, &policy, &files);
	/* The links must be made now, since the cache is read-only inside. */
	free(call_name_link(call, root));
	free(call_argv0(call, root));
	struct start start = { .call = call, .root = root };
	const struct sandboxed program = { .policy = &policy,
					   .root = root,
					   .host_files = &files.used,
					   .launch = launch,
					   .explains = call->explains,
					   .option_prefix = call->option_prefix,
					   .start = start_inside,
					   .context = &start };
	sandbox_run(&program, err);
	return EXIT_BUNDLE_FAILED;
}
