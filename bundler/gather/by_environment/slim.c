/* pack --slim: leaves out each package of an environment that the traced run never used, and puts a
 * module that says so in the place of each of its own. */
#include "bundler/gather/by_environment/by_environment.h"

#include "bundler/environments/environment.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

#define NOTICE                                                                                 \
	"raise ModuleNotFoundError(\n"                                                         \
	"    'No module named %%r: holdall pack --slim left out the package %s, since the '\n" \
	"    'traced run never used it. Trace a run that does, or pack with --package %s.'\n"  \
	"    %% __name__, name=__name__)\n"

struct slimming {
	const struct gathering *so_far;
	struct wants *wants;
	struct table used; /* packages, by key */
	struct table dropped; /* packages, by name */
	uint64_t size;
};

/* Programs read the records of all packages to find a few, and ask them for versions. */
static bool is_record(const struct source_path *place)
{
	static const char *const patterns[] = { "*.dist-info", "*.egg-info", NULL };
	return path_matches_any(place->text, patterns);
}

static void note_used(struct slimming *slimming, const struct source_path *place)
{
	const struct installed_package *package =
		place && !is_record(place) && !source_is_folder(place) ?
			packages_owner(slimming->so_far->packages, place) :
			NULL;
	if (package)
		table_add(&slimming->used, package->key);
}

static void keep_with_dependencies(struct slimming *slimming,
				   const struct installed_package *package, struct table *seen)
{
	if (!package || !table_add(seen, package->key))
		return;
	table_add(&slimming->used, package->key);
	vector_each (other, &package->related[RELATION_DEPENDS])
		keep_with_dependencies(slimming, *other, seen);
}

/* Python may read a module's bytecode and leave its source alone. */
static const struct source_path *source_of_bytecode(const struct source_path *place)
{
	if (!place || !text_equal(place->folder->name, "__pycache__"))
		return NULL;
	cleanup_free char *name = xformat("%.*s.py", (int)strcspn(place->name, "."), place->name);
	return source_join(place->folder->folder, name);
}

static void list_used(struct slimming *slimming)
{
	const struct gathering *so_far = slimming->so_far;
	vector_each (path, &so_far->facts.traced) {
		note_used(slimming, source_place(*path));
		note_used(slimming, source_real(*path));
		note_used(slimming, source_of_bytecode(source_real(*path)));
	}
	vector_each (file, &so_far->files)
		note_used(slimming, (*file)->place);
	cleanup(table_free) struct table seen = { 0 };
	vector_each (top, &so_far->facts.environments)
		vector_each (name, &so_far->request->packages)
			keep_with_dependencies(slimming,
					       packages_find(so_far->packages, *name,
							     source_join(*top, "bin/python")),
					       &seen);
}

/* The file that Python would import first on its way to this one; null if it is no module. */
static const struct source_path *first_module(const struct slimming *slimming,
					      const struct source_path *place,
					      const struct installed_package *package)
{
	static const char *const modules[] = { "*-packages/*.py", "*-packages/*.cpython-*.so",
					       "*-packages/*.abi3.so", NULL };
	if (!path_matches_any(place->text, modules))
		return NULL;
	cleanup_free char *name = xformat("%.*s.py", (int)strcspn(place->name, "."), place->name);
	const struct source_path *first = source_join(place->folder, name);
	for (const struct source_path *at = place->folder; !text_ends_with(at->name, "-packages");
	     at = at->folder) {
		const struct source_path *start = source_join(at, "__init__.py");
		if (packages_owner(slimming->so_far->packages, start) == package)
			first = start;
	}
	return first;
}

static void drop(struct slimming *slimming, const struct source_path *place,
		 const struct installed_package *package)
{
	struct wants *wants = slimming->wants;
	const char *name = package->id.name;
	table_put(&slimming->dropped, name, name);
	slimming->size += source_status(place)->size;
	vector_push(&wants->facts.left_out, place);

	const struct source_path *module = first_module(slimming, place, package);
	if (module && (module == place || !source_status(module)) && !strpbrk(name, "'%\\\n"))
		vector_push(&wants->facts.directives,
			    (struct directive){
				    .kind = DIRECTIVE_MAKE_FILE,
				    .path = module,
				    .text = pool_format(wants->pool, NOTICE, name, name),
				    .reason = wants_reason(
					    wants, REASON_OTHER, NULL,
					    "placeholder for %s, which --slim left out", name),
			    });
}

static void drop_unused(struct slimming *slimming, const struct source_path *place)
{
	const struct source_status *status = source_status(place);
	if (!status || is_record(place))
		return;
	if (S_ISDIR(status->mode)) {
		cleanup_vector source_path_list children = { 0 };
		source_list(place, &children);
		vector_each (child, &children)
			drop_unused(slimming, *child);
		return;
	}
	const struct installed_package *package =
		packages_owner(slimming->so_far->packages, source_of_bytecode(place) ?: place);
	if (package && !table_get(&slimming->used, package->key))
		drop(slimming, place, package);
}

static int run(void *state, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	bool *is_done = state;
	if (*is_done || !so_far->request->slim)
		return 0;
	*is_done = true;
	if (!so_far->request->trace)
		return fail(err,
			    cure("add --trace, and pass the arguments of a typical run after --"),
			    "--slim needs a traced run to tell which packages are used");
	if (so_far->facts.environments.count == 0) {
		warn("slim", NO_CURE,
		     "--slim has no effect: the program does not run in a conda or Python "
		     "environment");
		return 0;
	}

	struct slimming slimming = { .so_far = so_far, .wants = wants };
	list_used(&slimming);
	cleanup_vector source_path_list parts = { 0 };
	vector_each (top, &so_far->facts.environments)
		environment_list_parts(so_far, *top, &parts);
	vector_each (part, &parts)
		drop_unused(&slimming, *part);

	cleanup_vector string_list names = { 0 };
	table_list(&slimming.dropped, &names);
	cleanup_free char *list = string_list_join(&names, ", ");
	if (names.count)
		warn("slim", cure("keep one with, for example, --package %s", names.items[0]),
		     "--slim left out %s in packages that the traced run never used: %s",
		     text_size(slimming.size).text, list);
	table_free(&slimming.used);
	table_free(&slimming.dropped);
	return 0;
}

const struct gatherer slim_gatherer = { .state_size = sizeof(bool), .run = run };
