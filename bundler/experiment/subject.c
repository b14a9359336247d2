#include "bundler/experiment/subject.h"

#include "common/base/path.h"
#include "common/format/layout.h"
#include "runtime/gpu/drivers.h"
#include "runtime/libraries/host_libraries.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Drivers and the libraries of --host-lib are meant to be the host's. */
static void show_host_libraries(struct subject *subject)
{
	const struct launch *launch = &subject->bundle.launch;
	cleanup(stamp_free) struct stamp files = { 0 };
	/* The bundle will report any failure itself. */
	struct error ignored;
	drivers_prepare(launch, subject->tree.root, GPU_NO_CHECK, &files, &ignored);
	host_libraries_link(launch, subject->tree.root, &files, &ignored);
	vector_each (path, &files.used) {
		visibility_show(&subject->view, *path);
		table_add(&subject->library_names, pool_copy(&subject->pool, path_name(*path)));
	}
	vector_each (library, &launch->host_libraries)
		table_add(&subject->library_names, library->name);
	subject->view.shows_gpu = launch->drivers.kinds != 0;
}

static void set_root(struct subject *subject, const char *root)
{
	cleanup_free char *trees = path_folder(root);
	subject->root = root;
	subject->cache = pool_keep(&subject->pool, path_folder(trees));
	visibility_show(&subject->view, subject->cache);
}

void subject_note_start(struct subject *subject, const char *program)
{
	if (path_under(program, subject->root))
		return;
	cleanup_free char *root = xstrdup(program);
	for (char *slash = strrchr(root, '/'); slash; slash = strrchr(root, '/')) {
		*slash = '\0';
		cleanup_free char *lock = xformat("%s/" TREE_LOCK, root);
		if (access(lock, F_OK) == 0) {
			set_root(subject, pool_copy(&subject->pool, root));
			return;
		}
	}
}

int subject_open(struct subject *subject, const char *path, const struct test_setup *setup,
		 struct error *err)
{
	*subject = SUBJECT_CLOSED;
	subject->setup = setup;
	subject->path = path;
	struct pool *pool = &subject->pool;
	if (bundle_open(path, &subject->bundle, err) < 0 ||
	    bundle_require_payload(&subject->bundle, err) < 0 ||
	    cache_get_tree(&subject->bundle, TREE_TRUSTED, &subject->tree, err) < 0)
		return fail_in(err, "%s", path);
	subject->real_path = pool_keep(pool, realpath(path, NULL) ?: xstrdup(path));
	set_root(subject, subject->tree.root);
	vector_each (entry, &subject->bundle.manifest.entries)
		if (strstr(path_name(entry->path), ".so"))
			table_add(&subject->library_names, path_name(entry->path));

	struct visibility *view = &subject->view;
	visibility_add_basics(view);
	visibility_show(view, path);
	show_host_libraries(subject);
	vector_each (named, &setup->named_paths)
		visibility_show_named(view, *named);
	if (subject->bundle.launch.writable_paths.count) {
		subject->user_copies = pool_keep(pool, path_join(setup->scratch, "copies"));
		visibility_show(view, subject->user_copies);
	}
	return 0;
}

void subject_close(struct subject *subject)
{
	visibility_free(&subject->view);
	table_free(&subject->library_names);
	free(subject->tree.root);
	close_indirect(&subject->tree.lock_fd);
	close_indirect(&subject->tree.cleaner_lock_fd);
	bundle_close(&subject->bundle);
	pool_free(&subject->pool);
}
