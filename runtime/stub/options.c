#include "runtime/stub/options.h"

#include "common/base/path.h"
#include "common/format/summary.h"
#include "common/format/verify.h"
#include "runtime/cache/collect.h"
#include "runtime/cache/place.h"
#include "runtime/cache/tree.h"
#include "runtime/checkup/checkup.h"
#include "runtime/desktop/install.h"
#include "runtime/extract/extract.h"
#include "runtime/gpu/drivers.h"
#include "runtime/patch/apply.h"
#include "runtime/sandbox/policy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The licences of the libraries in this stub, which must travel with it. */
extern const char stub_notices[];

enum { MOST_VALUES = 2 };
typedef enum option_outcome option_handler(struct call *call, const char *const *values,
					   struct error *err);
static option_handler show_help, show_info, show_notices, verify, doctor, clean, extract,
	choose_entry, allow, explain, patch, install, uninstall;

static const struct {
	const char *name;
	const char *value_names[MOST_VALUES];
	option_handler *handle;
	const char *help;
} options[] = {
	{ "help", { NULL }, show_help, "show this help" },
	{ "info", { NULL }, show_info, "show what the bundle contains and where it is unpacked" },
	{ "verify", { NULL }, verify, "check every byte against its SHA-256" },
	{ "doctor",
	  { NULL },
	  doctor,
	  "check that the bundle can run here, and repair its unpacked files" },
	{ "extract", { "DIR" }, extract, "unpack into DIR; DIR/run then launches the program" },
	{ "clean", { NULL }, clean, "remove the unpacked files from the cache" },
	{ "entry",
	  { "NAME" },
	  choose_entry,
	  "run the bundle's program NAME instead of the main one" },
	{ "allow", { "WHAT" }, allow, "give the sandboxed program access to WHAT (see below)" },
	{ "explain", { NULL }, explain, "run the program, then list what its sandbox denied" },
	{ "patch",
	  { "PATCH", "NEW" },
	  patch,
	  "apply PATCH and write the result to NEW, which may be this file" },
	{ "install", { NULL }, install, "add the program to your PATH and to the desktop menu" },
	{ "uninstall", { NULL }, uninstall, "undo --holdall-install" },
	{ "notices",
	  { NULL },
	  show_notices,
	  "show the licences of the code that unpacks the bundle" },
};

/* Such as "extract DIR". */
static char *usage_of(size_t option)
{
	cleanup_vector string_list words = { 0 };
	vector_push(&words, options[option].name);
	for (size_t i = 0; i < MOST_VALUES && options[option].value_names[i]; i++)
		vector_push(&words, options[option].value_names[i]);
	return string_list_join(&words, " ");
}

static enum option_outcome show_help(struct call *call, const char *const *values,
				     struct error *err)
{
	print_line_safely("This is %s with its libraries, packed into one file by holdall.",
			  call->bundle.launch.name);
	puts("All arguments are passed to the program, except these options when they come "
	     "first:\n");
	for (size_t i = 0; i < COUNT(options); i++) {
		cleanup_free char *usage = usage_of(i);
		printf("  " OPTION_PREFIX "%-16s %s\n", usage, options[i].help);
	}
	puts("\n"
	     "WHAT is " POLICY_WORDS ".\n"
	     "HOLDALL_CACHE=DIR sets where to unpack. HOLDALL_DEBUG=1 explains each step.\n");
	print_line_safely("Example: %s " OPTION_PREFIX "extract ./unpacked", call->argv0);
	return OPTIONS_DONE;
}

static enum option_outcome show_notices(struct call *call, const char *const *values,
					struct error *err)
{
	fputs(stub_notices, stdout);
	return OPTIONS_DONE;
}

static enum option_outcome show_info(struct call *call, const char *const *values,
				     struct error *err)
{
	if (bundle_load_manifest(&call->bundle, err) < 0)
		return OPTIONS_FAILED;
	bundle_print_summary(&call->bundle);
	if (bundle_is_launcher(&call->bundle))
		return OPTIONS_DONE;
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector tree_list trees = { 0 };
	if (cache_list_trees_of(&call->bundle, &pool, &trees, err) < 0)
		return OPTIONS_FAILED;
	if (trees.count == 0)
		summary_line("tree", "not unpacked yet");
	vector_each (tree, &trees) {
		summary_line("tree", "%s", tree->root);
		summary_line("program", "%s/%s", tree->root, call->command->program);
		if (place_needs_cleaner_lock(tree->place))
			summary_line("exception", "when run from there, the program inherits a "
						  "file descriptor that keeps tmp cleaners away");
	}
	return OPTIONS_DONE;
}

static enum option_outcome clean(struct call *call, const char *const *values, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector tree_list trees = { 0 };
	if (cache_list_trees_of(&call->bundle, &pool, &trees, err) < 0)
		return OPTIONS_FAILED;
	if (trees.count == 0)
		puts("nothing is cached for this bundle");
	vector_each (tree, &trees) {
		enum removal result = cache_remove_tree(tree, err);
		if (result == REMOVAL_IN_USE)
			return fail(err,
				    cure("first stop the programs that are running from it; on a "
					 "network file system without shared locks, wait until a "
					 "day after the last run"),
				    "%s is in use", tree->root);
		if (result == REMOVAL_FAILED)
			return OPTIONS_FAILED;
		cache_remove_leftovers(tree->place);
		print_line_safely("removed %s", tree->root);
	}
	return OPTIONS_DONE;
}

static enum option_outcome verify(struct call *call, const char *const *values, struct error *err)
{
	/* A forger would have replaced this code too, so it only looks for damage. */
	if (bundle_verify_bytes(&call->bundle, err) < 0)
		return OPTIONS_FAILED;
	print_line_safely("%s: intact", call->self);
	return OPTIONS_DONE;
}

static void examine_tree(struct bundle *bundle, const struct tree_info *tree,
			 struct findings *findings)
{
	cleanup_free char *damage = NULL;
	struct error err;
	int result = cache_examine_tree(bundle, tree, &damage, &err);
	if (result < 0)
		findings_add(findings, "tree-damaged", SEVERITY_ERROR,
			     findings_format(findings, "cannot repair the cached copy %s (%s): %s",
					     tree->root, damage ? damage : "not compared",
					     err.message),
			     "make the cache writable and free some space, or set HOLDALL_CACHE");
	else if (damage)
		findings_add(findings, "tree-repaired", SEVERITY_WARNING,
			     findings_format(findings, "repaired the cached copy %s, where %s",
					     tree->root, damage),
			     "keep other programs from changing the cache");
	else if (result > 0)
		findings_add(findings, "tree-intact", SEVERITY_INFO,
			     findings_format(findings, "the cached copy %s matches the bundle",
					     tree->root),
			     "");
}

static void examine_trees(struct bundle *bundle, struct findings *findings)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector tree_list trees = { 0 };
	struct error err;
	if (cache_list_trees_of(bundle, &pool, &trees, &err) < 0)
		findings_add_error(findings, "cache-unfit", &err);
	vector_each (tree, &trees)
		examine_tree(bundle, tree, findings);
}

/* The probe needs the tree, and the links that let it load the driver. */
static int examine_gpu(struct call *call, struct findings *findings, struct error *err)
{
	const struct launch *launch = &call->bundle.launch;
	cleanup_free char *root = NULL;
	cleanup(stamp_free) struct stamp stamp = { 0 };
	if (launch->drivers.has_probe &&
	    (call_prepare_tree(call, &root, err) < 0 ||
	     drivers_prepare(launch, root, GPU_NO_CHECK, &stamp, err) < 0))
		return -1;
	struct prober prober = prober_of_tree(root);
	drivers_examine(&launch->drivers, &launch->cuda_files, root ? &prober : NULL, findings);
	return 0;
}

static enum option_outcome doctor(struct call *call, const char *const *values, struct error *err)
{
	cleanup(findings_free) struct findings findings = { 0 };
	checkup_open_bundle(&call->bundle, &findings);
	if (!findings_first_error(&findings) && !bundle_is_launcher(&call->bundle))
		examine_trees(&call->bundle, &findings);
	if (!findings_first_error(&findings) && examine_gpu(call, &findings, err) < 0)
		return OPTIONS_FAILED;
	findings_print(&findings);
	fflush(stdout);
	if (findings_first_error(&findings))
		return fail(err, cure("see the fixes above"), "the bundle cannot run here");
	return OPTIONS_DONE;
}

static enum option_outcome extract(struct call *call, const char *const *values, struct error *err)
{
	return tree_extract(&call->bundle, values[0], err) < 0 ? OPTIONS_FAILED : OPTIONS_DONE;
}

static enum option_outcome choose_entry(struct call *call, const char *const *values,
					struct error *err)
{
	return call_choose_entry(call, values[0], err) < 0 ? OPTIONS_FAILED : OPTIONS_START;
}

static enum option_outcome allow(struct call *call, const char *const *values, struct error *err)
{
	vector_push(&call->grants, values[0]);
	return OPTIONS_START;
}

static enum option_outcome explain(struct call *call, const char *const *values, struct error *err)
{
	call->explains = true;
	return OPTIONS_START;
}

static enum option_outcome patch(struct call *call, const char *const *values, struct error *err)
{
	return patch_apply(&call->bundle, values[0], values[1], err) < 0 ? OPTIONS_FAILED :
									   OPTIONS_DONE;
}

static enum option_outcome install(struct call *call, const char *const *values, struct error *err)
{
	return desktop_install(call, err) < 0 ? OPTIONS_FAILED : OPTIONS_DONE;
}

static enum option_outcome uninstall(struct call *call, const char *const *values,
				     struct error *err)
{
	return desktop_uninstall(call, err) < 0 ? OPTIONS_FAILED : OPTIONS_DONE;
}

/* `first` is what stood after "=", or null. */
static enum option_outcome handle_with_values(struct call *call, size_t option, const char *first,
					      struct error *err)
{
	const char *values[MOST_VALUES] = { first };
	for (size_t i = 0; i < MOST_VALUES && options[option].value_names[i]; i++) {
		if (!values[i] && *call->arguments)
			values[i] = *call->arguments++;
		if (values[i] && *values[i])
			continue;
		cleanup_free char *usage = usage_of(option);
		return fail(err, cure("write " OPTION_PREFIX "%s", usage),
			    OPTION_PREFIX "%s requires a value", options[option].name);
	}
	return options[option].handle(call, values, err);
}

static enum option_outcome handle_one(struct call *call, const char *name, struct error *err)
{
	for (size_t i = 0; i < COUNT(options); i++) {
		const char *rest = text_after(name, options[i].name);
		if (rest && (!*rest || (*rest == '=' && options[i].value_names[0])))
			return handle_with_values(call, i, *rest ? rest + 1 : NULL, err);
	}
	return fail(err, cure("see " OPTION_PREFIX "help"), "unknown option " OPTION_PREFIX "%s",
		    name);
}

enum option_outcome options_handle(struct call *call, struct error *err)
{
	enum option_outcome outcome = OPTIONS_START;
	while (outcome == OPTIONS_START && *call->arguments &&
	       text_after(*call->arguments, OPTION_PREFIX))
		outcome = handle_one(call, *call->arguments++ + strlen(OPTION_PREFIX), err);
	if (outcome == OPTIONS_DONE && fflush(stdout) != 0)
		return fail_errno(err, cure("redirect it somewhere else"),
				  "cannot write the output");
	return outcome;
}
