#include "bundler/plan/glibc.h"

#include "runtime/base/path.h"
#include "runtime/base/text.h"

static const struct {
	const char *name;
	bool always; /* or only beside --host-lib */
} parts[] = {
	{ "libc.so.6", true },	     { "libm.so.6", true },    { "libpthread.so.0", true },
	{ "libdl.so.2", true },	     { "librt.so.1", true },   { "libutil.so.1", true },
	{ "libresolv.so.2", false }, { "libanl.so.1", false }, { "libmvec.so.1", false },
};

static const struct object *find_libc(const struct process *process)
{
	vector_each (object, &process->objects)
		if ((*object)->elf->soname && text_equal((*object)->elf->soname, parts[0].name))
			return *object;
	return NULL;
}

static void add_beside(struct plan *plan, const struct object *libc)
{
	struct contents *contents = &plan->contents;
	struct why *why =
		contents_why(contents, contents_of(contents, libc->real), "part of glibc");
	cleanup_free char *folder = path_folder(libc->path);
	for (size_t i = 0; i < COUNT(parts); i++) {
		const char *path = pool_keep(&contents->pool, path_join(folder, parts[i].name));
		const char *real = source_real_path(&plan->source, path);
		if (real && (parts[i].always || plan->request->host_libraries.count) &&
		    !placement_exclusion(&contents->placement,
					 source_real_place(&plan->source, path)) &&
		    !placement_exclusion(&contents->placement, real))
			vector_push(&plan->pending, (struct pending){ path, why, .by_name = true,
								      .optional = true });
	}
}

int glibc_add_companions(struct plan *plan, struct error *err)
{
	vector_each (process, &plan->processes) {
		if (!(*process)->interpreter || (*process)->loader->libc != LIBC_GLIBC)
			continue;
		for (size_t i = 0; i < COUNT(parts); i++)
			if (string_list_has(&plan->request->host_libraries, parts[i].name))
				return fail(err,
					    "--host-lib %s: glibc works only as a whole, with its "
					    "own loader; "
					    "drop the option",
					    parts[i].name);
		const struct object *libc = find_libc(*process);
		if (libc && *process == plan_plugin_host(plan, libc->elf))
			add_beside(plan, libc);
	}
	return 0;
}
