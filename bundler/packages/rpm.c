/* Only rpm reads its database, so this asks the host's rpm, if the source has one to ask about. */
#include "bundler/packages/database.h"

#include "bundler/base/scratch.h"
#include "common/base/child.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* Lines whose first field says what they hold: a package, and then its files and relations. */
static const char format[] =
	"package\t%{NAME}\t%{EVR}\t%{ARCH}\t%{LICENSE}\t%{SOURCERPM}\t%{SIZE}\n"
	"[file\t%{FILEFLAGS:fflags}\t%{FILEDIGESTS}\t%{FILENAMES}\n]"
	"[provides\t%{PROVIDENAME}\n][requires\t%{REQUIRENAME}\n]"
	"[recommends\t%{RECOMMENDNAME}\n][suggests\t%{SUGGESTNAME}\n]";

enum { MOST_FIELDS = 7 };

static const struct source_path *find_database(const struct source_path *top)
{
	static const char *const folders[] = { "/usr/lib/sysimage/rpm", "/var/lib/rpm" };
	for (size_t i = 0; i < COUNT(folders); i++) {
		const struct source_path *folder = source_join(top, folders[i]);
		cleanup_vector source_path_list files = { 0 };
		if (source_list(folder, &files) == 0 && files.count)
			return folder;
	}
	return NULL;
}

/* The source package's file is NAME-VERSION-RELEASE.src.rpm. */
static void note_source(struct installed_package *package, char *file)
{
	for (int i = 0; i < 2; i++) {
		char *dash = strrchr(file, '-');
		if (!dash)
			return;
		*dash = '\0';
	}
	package->built_from = file;
}

static void add_package(struct database *database, const char *const *fields)
{
	struct installed_package *package =
		database_add(database, (struct package){
					       .kind = "rpm",
					       .vendor = database->distribution,
					       .name = fields[0],
					       .version = fields[1],
					       .architecture = fields[2],
					       .licence = fields[3],
				       });
	note_source(package, pool_copy(database->pool, fields[4]));
	package->size = strtoull(fields[5], NULL, 10);
}

static void add_file(struct pool *pool, struct installed_package *package,
		     const char *const *fields)
{
	const char *flags = fields[0], *digest = fields[1], *path = pool_copy(pool, fields[2]);
	vector_push(&package->files, path);
	if (strchr(flags, 'l'))
		vector_push(&package->licences, package_file(package, path));
	if (strchr(flags, 'c'))
		vector_push(&package->settings,
			    (struct package_setting){ .path = path,
						      .digest = pool_copy(pool, digest) });
}

static string_list *list_named(struct installed_package *package, const char *kind)
{
	if (text_equal(kind, "provides"))
		return &package->provides;
	if (text_equal(kind, "requires"))
		return &package->related_names[RELATION_DEPENDS];
	if (text_equal(kind, "recommends"))
		return &package->related_names[RELATION_RECOMMENDS];
	return &package->related_names[RELATION_SUGGESTS];
}

static void read_line(void *context, char *line)
{
	struct database *database = context;
	struct installed_package *package =
		database->packages.count ? *vector_last(&database->packages) : NULL;
	const char *fields[MOST_FIELDS];
	for (size_t i = 0; i < COUNT(fields); i++)
		fields[i] = strsep(&line, "\t") ?: "";
	if (text_equal(fields[0], "package"))
		add_package(database, fields + 1);
	else if (package && text_equal(fields[0], "file"))
		add_file(database->pool, package, fields + 1);
	else if (package)
		vector_push(list_named(package, fields[0]), pool_copy(database->pool, fields[1]));
}

/* Even for a query, rpm makes locks and journals beside its database. So it gets a copy. */
static int copy_database(const struct source_path *folder, const char *to, struct error *err)
{
	cleanup_vector source_path_list files = { 0 };
	source_list(folder, &files);
	vector_each (file, &files) {
		const char *name = (*file)->name;
		if (!source_is_file(*file) || text_after(name, "__db.") || name[0] == '.')
			continue;
		cleanup_free char *path = path_join(to, name);
		cleanup_fd int original = source_open(*file);
		cleanup_fd int copy = original < 0 ? -1 : create_at(AT_FDCWD, path, 0600);
		if (copy < 0 ||
		    copy_bytes(original, copy, source_status(source_real(*file))->size) < 0)
			return fail_errno(
				err, cure("check its permissions, and the free space in TMPDIR"),
				"cannot copy %s", (*file)->text);
	}
	return 0;
}

static int query(struct database *database, const struct source_path *folder, struct error *err)
{
	cleanup(scratch_close) struct scratch scratch;
	if (scratch_open(&scratch, err) < 0 || copy_database(folder, scratch.path, err) < 0)
		return -1;
	if (strchr(scratch.path, '%'))
		return fail(err, cure("set TMPDIR to another directory"),
			    "rpm would treat the %% in %s as a macro", scratch.path);
	const char *arguments[] = { "rpm",   "--dbpath",   scratch.path,    "--query",
				    "--all", "--nodigest", "--nosignature", "--queryformat",
				    format,  NULL };
	const struct child rpm = { .arguments = arguments,
				   .visit = read_line,
				   .context = database };
	cleanup_free char *complaints = NULL;
	int status = child_run(&rpm, &complaints);
	if (status < 0)
		return fail_errno(err,
				  cure("install rpm, which is needed to read the package database"),
				  "cannot run rpm");
	if (status != 0)
		return fail(err, cure("try a newer rpm"), "rpm cannot read %s (%.*s)", folder->text,
			    (int)strcspn(complaints, "\n"), complaints);
	return 0;
}

void rpm_read(struct database *database)
{
	const struct source_path *folder = find_database(database->top);
	struct error err;
	if (folder && query(database, folder, &err) < 0) {
		error_add_context(&err, "cannot tell which packages the files belong to");
		warn_of_error("no-rpm", &err);
	}
}
