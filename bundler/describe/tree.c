#include "bundler/describe/tree.h"

#include "common/base/path.h"
#include "common/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { BAR_WIDTH = 16, FOLD_FROM = 12, MAX_DEPTH = 64 };

/* A file, or the files of one reason that are too many to list. */
struct row {
	const char *label;
	const struct reason *reason;
	uint64_t size;
	size_t folded_files;
	struct row *parent, *first_child, *next;
	bool shown;
};

struct drawing {
	struct pool pool;
	VECTOR(struct row *) rows;
	struct row top;
	uint64_t largest;
};

static struct row *add_row(struct drawing *drawing, const char *label, const struct reason *reason)
{
	struct row *row = pool_new(&drawing->pool, struct row);
	*row = (struct row){ .label = label, .reason = reason, .parent = &drawing->top };
	vector_push(&drawing->rows, row);
	return row;
}

static const char *common_folder(struct pool *pool, const char *folder, const char *path)
{
	while (*folder && !path_under(path, folder))
		folder = pool_keep(pool, path_folder(folder));
	return folder;
}

static void make_rows(struct drawing *drawing, const struct manifest *manifest)
{
	cleanup_free size_t *counts = xcalloc(manifest->reasons.count, sizeof *counts);
	cleanup_free struct row **folds = xcalloc(manifest->reasons.count, sizeof(struct row *));
	cleanup_free struct row **row_of = xcalloc(manifest->entries.count, sizeof(struct row *));
	vector_each (entry, &manifest->entries)
		counts[entry->reason] += entry_has_content(entry);

	vector_each (entry, &manifest->entries) {
		if (!entry_has_content(entry))
			continue;
		const struct reason *reason = &manifest->reasons.items[entry->reason];
		struct row *row;
		if (reason->kind == REASON_NEEDED || counts[entry->reason] < FOLD_FROM) {
			row = add_row(drawing, entry->path, reason);
		} else {
			if (!folds[entry->reason])
				folds[entry->reason] = add_row(drawing, entry->path, reason);
			row = folds[entry->reason];
			row->label = common_folder(&drawing->pool, row->label, entry->path);
			row->folded_files++;
		}
		row->size += entry->size;
		drawing->largest = MAX(drawing->largest, row->size);
		row_of[entry - manifest->entries.items] = row;
	}
	vector_each (entry, &manifest->entries) {
		struct row *row = row_of[entry - manifest->entries.items];
		uint32_t parent = manifest->reasons.items[entry->reason].parent;
		if (row && parent != NO_ENTRY && row_of[parent] && row_of[parent] != row)
			row->parent = row_of[parent];
	}
}

static void print_row(struct drawing *drawing, struct row *row, const char *indent, size_t depth)
{
	bool is_top = depth == 0;
	const char *branch = row->next ? "|- " : "`- ";
	int bar = (int)howmany(row->size * BAR_WIDTH, MAX(drawing->largest, 1));
	cleanup_free char *count =
		row->folded_files ? xformat("%zu files under ", row->folded_files) : xstrdup("");
	cleanup_free char *reason = xformat(" (%s)", row->reason->text);
	/* The branch already says what needs a library. */
	if (row->reason->kind == REASON_NEEDED)
		*reason = '\0';
	print_line_safely("%9s %-*.*s %s%s%s/%s%s", text_size(row->size).text, BAR_WIDTH, bar,
			  "################", indent, is_top ? "" : branch, count, row->label,
			  reason);
	row->shown = true;

	const char *guide = row->next ? "|  " : "   ";
	cleanup_free char *deeper = xformat("%s%s", indent, is_top ? "" : guide);
	for (struct row *child = row->first_child; child && depth < MAX_DEPTH; child = child->next)
		if (!child->shown)
			print_row(drawing, child, deeper, depth + 1);
}

static int compare_rows(const void *a, const void *b)
{
	const struct row *first = *(struct row *const *)a, *second = *(struct row *const *)b;
	bool first_is_program = first->reason->kind == REASON_MAIN_PROGRAM;
	bool second_is_program = second->reason->kind == REASON_MAIN_PROGRAM;
	if (first_is_program != second_is_program)
		return first_is_program ? -1 : 1;
	if (first->size != second->size)
		return first->size > second->size ? -1 : 1;
	return strcmp(first->label, second->label);
}

void dependency_tree_print(const struct manifest *manifest)
{
	struct drawing drawing = { 0 };
	make_rows(&drawing, manifest);
	if (drawing.rows.count)
		qsort(drawing.rows.items, drawing.rows.count, sizeof(struct row *), compare_rows);
	for (size_t i = drawing.rows.count; i-- > 0;) {
		struct row *row = drawing.rows.items[i];
		row->next = row->parent->first_child;
		row->parent->first_child = row;
	}
	for (struct row *row = drawing.top.first_child; row; row = row->next)
		print_row(&drawing, row, "", 0);
	/* Reasons that form a circle have no top, and must not hide their files. */
	vector_each (row, &drawing.rows)
		if (!(*row)->shown)
			print_row(&drawing, *row, "", 0);
	free(drawing.rows.items);
	pool_free(&drawing.pool);
}
