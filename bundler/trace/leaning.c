#include "bundler/trace/leaning.h"

#include "bundler/trace/judge.h"
#include "common/base/files.h"
#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/elf/ld_cache.h"
#include "common/format/layout.h"
#include "runtime/cache/tree.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct test {
	struct bundle bundle;
	struct cached_tree tree;
	struct source *host;
	struct resolver resolver;
	struct usage usage;
	struct table libraries; /* each name that the loader tried in the tree, and if it ever found
				   it */
	size_t leanings;
};

static void test_free(struct test *test)
{
	bundle_close(&test->bundle);
	free(test->tree.root);
	close_indirect(&test->tree.lock_fd);
	table_free(&test->libraries);
	usage_free(&test->usage);
	if (test->host)
		resolver_free(&test->resolver);
	source_free(&test->host);
}

struct library {
	const char *name;
	bool was_found;
};

static void note_library(struct test *test, const char *name, bool was_found)
{
	struct library *library = table_get(&test->libraries, name);
	if (!library) {
		library = pool_new(&test->usage.pool, struct library);
		library->name = pool_copy(&test->usage.pool, name);
		table_put(&test->libraries, library->name, library);
	}
	library->was_found |= was_found;
}

/* What the stub or a host program opens is its own business. */
static void observe(void *context, const struct trace_event *event)
{
	struct test *test = context;
	if (!path_under(event->program, test->tree.root))
		return;
	if (event->use != USE_LOOKED && strstr(path_name(event->path), ".so"))
		note_library(test, path_name(event->path), event->use != USE_MISSED);
	if (!path_under(event->path, test->tree.root) && event->use != USE_LOOKED)
		usage_note(&test->usage, source_at(test->host, event->path), event->use);
}

/* The host's modules for users and names are asked through getent, on purpose. */
static bool is_meant_to_be_the_hosts(const struct test *test, const struct used_file *file)
{
	vector_each (library, &test->bundle.launch.host_libraries)
		if (text_equal(library->name, file->path->name))
			return true;
	return path_under(file->real->text, test->tree.root) ||
	       text_equal(file->path->name, "getent");
}

static void report_leaning(struct test *test, const struct used_file *file)
{
	cleanup_free char *path = path_normal(file->path->text);
	const struct entry *packed = manifest_find(&test->bundle.manifest, file->real->text + 1);
	bool is_redirected = manifest_find(&test->bundle.manifest, TREE_PRIVATE "/redirects");
	/* The bundle has it too, and would use that on a host without. */
	if (packed && is_redirected && file->use != USE_RUN)
		return;
	test->leanings++;
	if (packed && !is_redirected)
		report("leans on %s; the bundle has it, but this program must be told: pass "
		       "${ROOT}%s with --arg or --env",
		       path, file->real->text);
	else
		report("leans on %s; add it with --add %s", path, path);
}

static void mention_missing_library(const struct test *test, const struct library *library)
{
	cleanup(mapping_close) struct mapping file = { 0 };
	if (library->was_found || text_after(library->name, "libnss_") ||
	    mapping_open(LD_CACHE_PATH, &file) < 0)
		return;
	struct ld_cache cache =
		ld_cache_parse((struct cursor){ .at = file.data, .left = file.size });
	if (ld_cache_find(cache, test->bundle.launch.machine, library->name))
		report("note: it looked for %s, which the bundle lacks; if it needs that, add it "
		       "with --add %s",
		       library->name, library->name);
}

static void report_findings(struct test *test, const string_list *arguments)
{
	struct pool *pool = &test->usage.pool;
	const struct command *command = test->bundle.launch.commands.items;
	const char *script = command->arguments.count ?
				     text_after(*vector_last(&command->arguments), "${ROOT}") :
				     NULL;
	const char *program = script ?: pool_format(pool, "/%s", command->program);
	cleanup(judge_free) struct judge judge = {
		.resolver = &test->resolver,
		.program = source_at(test->host, program),
		.program_file =
			source_at(test->host, pool_format(pool, "%s%s", test->tree.root, program))
	};
	judge_note_arguments(&judge, source_given(test->host, ".") ?: source_at(test->host, "/"),
			     arguments);
	usage_resolve(&test->usage);
	vector_each (file, &test->usage.files)
		if (judge_file(&judge, &test->usage, *file) == VERDICT_PART &&
		    !is_meant_to_be_the_hosts(test, *file))
			report_leaning(test, *file);
	cleanup_vector VECTOR(const struct library *) libraries = { 0 };
	table_list(&test->libraries, &libraries);
	vector_each (library, &libraries)
		mention_missing_library(test, *library);
}

int leaning_test(const char *bundle_path, const string_list *arguments, struct error *err)
{
	cleanup(test_free) struct test test = { BUNDLE_CLOSED, .tree = { .lock_fd = -1 } };
	if (bundle_open(bundle_path, &test.bundle, err) < 0 ||
	    bundle_require_payload(&test.bundle, err) < 0 ||
	    cache_get_tree(&test.bundle, TREE_TRUSTED, &test.tree, err) < 0)
		return fail_in(err, "%s", bundle_path);

	const char *culprit;
	test.host = source_new(&(string_list){ 0 }, &culprit, err);
	resolver_init(&test.resolver, test.host);
	cleanup_vector string_list call = { 0 };
	vector_push(&call, bundle_path);
	vector_each (argument, arguments)
		vector_push(&call, *argument);
	vector_push(&call, NULL);
	int status;
	if (tracer_run(
		    &(struct trace_call){ bundle_path, (char **)call.items, NULL, observe, &test },
		    &status, err) < 0)
		return -1;

	report_findings(&test, arguments);
	if (status != 0)
		return fail(err, cure("give it arguments that succeed, after --"),
			    "%s: the program exited with %d", bundle_path, status);
	if (test.leanings)
		return fail(err, cure("pack it again with those options, or with --trace"),
			    "%s leans on the host", bundle_path);
	report("%s leaned on no host file in this run", bundle_path);
	return 0;
}
