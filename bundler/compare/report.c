#include "bundler/compare/report.h"

#include "common/base/text.h"

static char sign_of(const void *old, const void *new)
{
	if (old && new)
		return '~';
	return new ? '+' : '-';
}

/* Prints "SIGN NAME  OLD -> NEW", with only one of the two where they are the same or one is null.
 */
static void print_change(const char *name, const char *old, const char *new)
{
	char sign = sign_of(old, new);
	const char *only = new ?: old;
	if (old && new && !text_equal(old, new))
		print_line_safely("  %c %s  %s -> %s", sign, name, old, new);
	else if (only && *only)
		print_line_safely("  %c %s  %s", sign, name, only);
	else
		print_line_safely("  %c %s", sign, name);
}

static const char *package_text(const struct package_size *size, struct pool *pool)
{
	if (!size)
		return NULL;
	return pool_format(pool, "%s (%s)", size->package->version, text_size(size->size).text);
}

static const char *file_text(const struct entry *entry, struct pool *pool)
{
	if (!entry)
		return NULL;
	if (entry->type == ENTRY_LINK)
		return pool_format(pool, "symlink to %s", entry->target);
	return pool_format(pool, "%s%s", text_size(entry->size).text,
			   (entry->flags & ENTRY_EXECUTABLE) ? ", executable" : "");
}

static void print_lists(const struct changes *changes)
{
	cleanup(pool_free) struct pool pool = { 0 };
	if (changes->settings.count)
		puts("settings");
	vector_each (change, &changes->settings) {
		const struct setting *either = change->new ?: change->old;
		print_change(pool_format(&pool, "%s%s%s", either->kind, *either->name ? " " : "",
					 either->name),
			     change->old ? change->old->value : NULL,
			     change->new ? change->new->value : NULL);
	}
	if (changes->packages.count)
		puts("packages");
	vector_each (change, &changes->packages)
		print_change((change->new ?: change->old)->package->name,
			     package_text(change->old, &pool), package_text(change->new, &pool));
	if (changes->files.count)
		puts("files");
	vector_each (change, &changes->files)
		print_change(pool_format(&pool, "/%s", change->path), file_text(change->old, &pool),
			     file_text(change->new, &pool));
}

static void print_totals(const struct diff_report *report)
{
	const struct changes *changes = report->changes;
	if (changes->settings.count + changes->packages.count + changes->files.count == 0) {
		bool is_same = digest_equal(report->old->trailer.id, report->new->trailer.id);
		puts(is_same ? "no differences" :
			       "no file or setting differs, but a detail such as the compression "
			       "does");
		return;
	}
	size_t added = 0, removed = 0;
	vector_each (change, &changes->files) {
		added += !change->old;
		removed += !change->new;
	}
	printf("files: %zu added, %zu removed, %zu changed; size %s -> %s; unpacked %s -> %s\n",
	       added, removed, changes->files.count - added - removed,
	       text_size(report->old->size).text, text_size(report->new->size).text,
	       text_size(report->old->manifest.tree_size).text,
	       text_size(report->new->manifest.tree_size).text);
}

void diff_report_print(const struct diff_report *report)
{
	print_lists(report->changes);
	print_totals(report);
	if (report->patch_path)
		print_line_safely("wrote %s (%s)", report->patch_path,
				  text_size(report->patch_size).text);
}
