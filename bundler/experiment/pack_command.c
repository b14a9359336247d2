#include "bundler/experiment/pack_command.h"

#include "bundler/base/table.h"
#include "common/base/cursor.h"
#include "common/base/files.h"
#include "common/base/path.h"
#include "common/base/text.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Its value is the bundle's id, the folder and the words. A zero byte follows each text. */
#define NOTE_NAME "user.holdall.pack"

void pack_command_note(const char *bundle_path, struct digest id)
{
	static char words[XATTR_SIZE_MAX];
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, "/proc/self/cmdline");
	ssize_t size = read(fd, words, sizeof words - 1);
	cleanup_free char *folder = getcwd(NULL, 0);
	size_t skipped = strlen(words) + 1;
	if (!folder || size <= (ssize_t)skipped)
		return;
	cleanup_vector byte_buffer note = { 0 };
	byte_buffer_append(&note, id.bytes, sizeof id.bytes);
	append_string(&note, folder);
	byte_buffer_append(&note, words + skipped, (size_t)size - skipped);
	setxattr(bundle_path, NOTE_NAME, note.items, note.count, 0);
}

static bool read_note(struct pack_command *command, const struct bundle *bundle)
{
	const struct digest *id = &bundle->trailer.id;
	char *note = pool_keep(&command->pool, xcalloc(XATTR_SIZE_MAX + 1, 1));
	ssize_t size = fgetxattr(bundle->fd, NOTE_NAME, note, XATTR_SIZE_MAX);
	/* A file keeps its attributes when another is copied over it. */
	if (size <= (ssize_t)sizeof id->bytes || memcmp(note, id->bytes, sizeof id->bytes) != 0)
		return false;
	const char *folder = note + sizeof id->bytes;
	const char *first = folder + strlen(folder) + 1;
	if (first >= note + size || !text_equal(first, "pack") || access(folder, X_OK) < 0)
		return false;
	command->folder = folder;
	for (const char *word = first; word < note + size; word += strlen(word) + 1)
		vector_push(&command->words, word);
	return true;
}

/* Whether the bundle has all that the host has in this folder, for that reason. */
static bool has_whole_folder(const struct manifest *manifest, const char *folder, uint32_t reason)
{
	const struct entry *own = manifest_find(manifest, folder + 1);
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list names = { 0 };
	if (!own || own->reason != reason || list_folder(folder, &pool, &names) < 0)
		return false;
	vector_each (name, &names)
		if (!manifest_find(manifest, pool_format(&pool, "%s/%s", folder + 1, *name)))
			return false;
	return true;
}

void manifest_list_additions(const struct manifest *manifest, const char *reason, struct pool *pool,
			     string_list *paths)
{
	cleanup(table_free) struct table partial = { 0 };
	vector_each (entry, &manifest->entries) {
		if (entry->type == ENTRY_FOLDER ||
		    !text_after(manifest->reasons.items[entry->reason].text, reason))
			continue;
		char *path = pool_format(pool, "/%s", entry->path);
		struct stat status;
		bool is_link_on_way = entry->type == ENTRY_LINK &&
				      (stat(path, &status) < 0 || S_ISDIR(status.st_mode));
		if (is_link_on_way || (paths->count && path_under(path, *vector_last(paths))))
			continue;
		for (;;) {
			char *folder = pool_keep(pool, path_folder(path));
			if (table_get(&partial, folder) ||
			    !has_whole_folder(manifest, folder, entry->reason)) {
				table_add(&partial, folder);
				break;
			}
			path = folder;
		}
		string_list_add_once(paths, path);
	}
}

static void add_option(struct pack_command *command, const char *name, const char *value)
{
	vector_push(&command->words, name);
	vector_push(&command->words, value);
}

const char *command_own_path(const struct command *packed, struct pool *pool, size_t *own_arguments)
{
	for (size_t i = 0; i < packed->arguments.count; i++) {
		const char *script = text_after(packed->arguments.items[i], "${ROOT}");
		if (script && text_equal(path_name(script), packed->name)) {
			*own_arguments = i + 1;
			return script;
		}
	}
	*own_arguments = 0;
	return pool_format(pool, "/%s", packed->program);
}

static void reconstruct(struct pack_command *command, const struct bundle *bundle)
{
	const struct launch *launch = &bundle->launch;
	struct pool *pool = &command->pool;
	command->is_reconstructed = true;
	vector_push(&command->words, "pack");
	vector_each (packed, &launch->commands) {
		size_t skipped;
		const char *program = command_own_path(packed, pool, &skipped);
		if (packed != launch->commands.items) {
			add_option(command, "--entry",
				   pool_format(pool, "%s=%s", packed->name, program));
			continue;
		}
		vector_push(&command->words, program);
		for (size_t i = skipped; i < packed->arguments.count; i++)
			add_option(command, "--arg", packed->arguments.items[i]);
	}
	cleanup_vector string_list added = { 0 };
	manifest_list_additions(&bundle->manifest, "added with --add", pool, &added);
	manifest_list_additions(&bundle->manifest, "used in the traced run", pool, &added);
	vector_each (path, &added)
		add_option(command, "--add", *path);
	vector_each (variable, &launch->variables)
		add_option(command, "--env", *variable);
	vector_each (library, &launch->host_libraries)
		if (!driver_kind_of(library->name))
			add_option(command, "--host-lib", library->name);
	vector_each (path, &launch->writable_paths)
		add_option(command, "--writable", pool_format(pool, "/%s", *path));
	vector_each (grant, &launch->grants)
		add_option(command, "--allow", *grant);
	if (launch->has_mount_namespace)
		add_option(command, "--paths", "mount");
	if (launch->is_sandboxed)
		vector_push(&command->words, "--sandbox");
	if (launch->drivers.requires_gpu)
		vector_push(&command->words, "--require-gpu");
}

void pack_command_read(struct pack_command *command, const struct bundle *bundle)
{
	*command = (struct pack_command){ 0 };
	if (!read_note(command, bundle))
		reconstruct(command, bundle);
}

void pack_command_free(struct pack_command *command)
{
	free(command->words.items);
	pool_free(&command->pool);
}
