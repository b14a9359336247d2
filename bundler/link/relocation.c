#include "bundler/link/relocation.h"

#include "bundler/environments/editables.h"
#include "bundler/link/bytecode.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

enum { LONGEST_TEXT = 64 << 20 };

struct move {
	const char *from, *to;
};

static void set_text(struct tree *tree, struct tree_node *node, char *text)
{
	node->data = pool_keep(&tree->pool, text);
	node->size = strlen(text);
}

/* As conda does it: each string keeps its place, and is filled up with zero bytes. Returns false if
 * one would grow. `bytes` has a zero byte after its end. */
static bool move_in_strings(char *bytes, size_t size, struct move move)
{
	if (strlen(move.to) > strlen(move.from))
		return false;
	for (char *at = bytes;
	     (at = memmem(at, size - (size_t)(at - bytes), move.from, strlen(move.from)));) {
		size_t length = strlen(at);
		cleanup_free char *moved = path_replace_in(at, move.from, move.to);
		strncpy(at, moved, length);
		at += length;
	}
	return true;
}

static void move_in_file(struct tree *tree, struct tree_node *node, struct move move,
			 bool may_be_binary)
{
	const struct source_path *place = node->origin->place;
	if (!source_contains(place, move.from))
		return;
	size_t size;
	cleanup_free char *bytes = source_read(place, node->size, &size);
	if (!bytes || size != node->size)
		return;
	if (strlen(bytes) == size) {
		set_text(tree, node, path_replace_in(bytes, move.from, move.to));
	} else if (may_be_binary && move_in_strings(bytes, size, move)) {
		node->data = pool_keep(&tree->pool, bytes);
		bytes = NULL;
	} else if (may_be_binary) {
		warn("not-relocated",
		     cure("--map the environment to a path that is no longer than the original"),
		     "%s contains the path %s, and %s does not fit in its place", place->text,
		     move.from, move.to);
	}
}

/* These few files may also name a project or a Python beside the environment. */
static bool names_other_folders(const struct source_path *place)
{
	return text_equal(place->name, "pyvenv.cfg") ||
	       text_equal(place->name, "direct_url.json") ||
	       (text_ends_with(place->folder->name, "-packages") &&
		editable_is_pointer(place->name));
}

static void move_all_in_text(struct tree *tree, struct tree_node *node, struct move move)
{
	cleanup_free char *text = source_read(node->origin->place, LONGEST_TEXT, NULL);
	if (!text)
		return;
	set_text(tree, node, path_replace_in(text, move.from, move.to));
	vector_each (map, &tree->gathering->placement.maps)
		if (path_depth(map->from->text) > 1)
			set_text(tree, node, path_replace_in(node->data, map->from->text, map->to));
}

/* The first field of a line of CSV, for the caller to free. `length` gets that of its spelling: a
 * field with a comma or a quote stands in quotes, and has each of its own quotes twice. */
static char *read_first_field(const char *line, size_t *length)
{
	char *field = xmalloc(strlen(line) + 1), *end = field;
	bool is_in_quotes = false;
	const char *at = line;
	for (; *at && (is_in_quotes || *at != ','); at++) {
		if (*at != '"' || *line != '"')
			*end++ = *at;
		else if (is_in_quotes && at[1] == '"')
			*end++ = *at++;
		else
			is_in_quotes = !is_in_quotes;
	}
	*end = '\0';
	*length = (size_t)(at - line);
	return field;
}

/* RECORD has the hash and size of each file. Both may be empty, and are for one that was
 * rewritten or left out. */
static void forget_changed_hashes(struct tree *tree, struct tree_node *record)
{
	const struct source_path *site = record->origin->place->folder->folder;
	cleanup_free char *text = source_read(record->origin->place, LONGEST_TEXT, NULL);
	cleanup_vector string_list lines = { 0 };
	cleanup(pool_free) struct pool pool = { 0 };
	for (char *rest = text; rest;) {
		const char *line = strsep(&rest, "\n");
		size_t length;
		cleanup_free char *listed = read_first_field(line, &length);
		const struct tree_node *node =
			tree_of(tree, source_place(source_join(site, listed)));
		vector_push(&lines, *line && (!node || node->data) ?
					    pool_format(&pool, "%.*s,,", (int)length, line) :
					    line);
	}
	if (text)
		set_text(tree, record, string_list_join(&lines, "\n"));
}

static bool is_command(const struct tree *tree, const struct source_path *place)
{
	vector_each (command, &tree->gathering->facts.commands)
		if (source_real(command->path) == place)
			return true;
	return false;
}

static void relocate_file(struct tree *tree, struct tree_node *node, const struct source_path *top,
			  struct move move)
{
	const struct source_path *place = node->origin->place;
	bool is_conda = node->package && text_equal(node->package->kind, "conda");
	if (!source_under(place, top)) {
		if (is_command(tree, place))
			move_in_file(tree, node, move, false);
	} else if (text_ends_with(place->name, ".pyc")) {
		bytecode_relocate(tree, node);
	} else if (names_other_folders(place)) {
		move_all_in_text(tree, node, move);
	} else if (is_conda || text_equal(place->folder->name, "bin")) {
		move_in_file(tree, node, move, is_conda);
	}
}

void relocate_environments(struct tree *tree)
{
	const struct gathering *gathering = tree->gathering;
	/* Such a lock file has the hashes of the files as they are. */
	if (gathering->locked_paths)
		return;
	vector_each (top, &gathering->facts.environments) {
		const struct move move = { (*top)->text, gathering_tree_path(gathering, *top) };
		if (text_equal(move.from, move.to))
			continue;
		cleanup_vector tree_node_list records = { 0 };
		vector_each (file, &gathering->files) {
			struct tree_node *node = tree_of(tree, (*file)->place);
			if (!node || node->type != ENTRY_FILE || node->data)
				continue;
			if (source_under((*file)->place, *top) &&
			    text_ends_with(node->path, ".dist-info/RECORD"))
				vector_push(&records, node);
			else
				relocate_file(tree, node, *top, move);
		}
		vector_each (record, &records)
			forget_changed_hashes(tree, *record);
	}
}
