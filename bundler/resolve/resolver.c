#include "bundler/resolve/resolver.h"

#include "bundler/source/glob.h"
#include "common/base/path.h"
#include "common/elf/ld_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

static int map_file(const struct resolver *resolver, const char *real, struct mapping *mapping)
{
	cleanup_free char *host_path = source_host_path(resolver->source, real);
	return mapping_open(host_path, mapping);
}

static void read_configured_folders(struct resolver *resolver)
{
	cleanup_vector string_list files = { 0 };
	source_glob(resolver->source, "/etc/ld.so.conf.d/*.conf", &files);
	source_glob(resolver->source, "/etc/ld.so.conf", &files);
	vector_each (file, &files) {
		cleanup_free char *host_path = source_host_path(
			resolver->source, source_real_path(resolver->source, *file));
		cleanup_free char *text = read_text_at(AT_FDCWD, host_path, 1 << 16);
		cleanup_vector string_list lines = { 0 };
		pool_split(&resolver->pool, text ?: "", "\n", &lines);
		vector_each (line, &lines)
			if (**line == '/')
				string_list_add_once(&resolver->configured_folders, *line);
	}
}

int resolver_add_folder(struct resolver *resolver, const char *given, struct error *err)
{
	cleanup_free char *as_folder = xformat("%s/", given);
	const char *path = source_user_path(resolver->source, as_folder);
	const char *real = path ? source_real_path(resolver->source, path) : NULL;
	if (!real)
		return fail_errno(err, cure("name a folder that holds libraries"), "-L %s", given);
	vector_push(&resolver->first_folders, real);
	return 0;
}

void resolver_init(struct resolver *resolver, struct source *source)
{
	*resolver = (struct resolver){ .source = source };
	pool_adopt(&resolver->pool, &resolver->first_folders);
	pool_adopt(&resolver->pool, &resolver->host_libraries);
	pool_adopt(&resolver->pool, &resolver->configured_folders);
	if (source->root)
		read_configured_folders(resolver);
	else
		resolver->library_path = getenv("LD_LIBRARY_PATH");
	const char *cache = source_real_path(source, LD_CACHE_PATH);
	if (cache)
		map_file(resolver, cache, &resolver->ld_cache);
}

void resolver_free(struct resolver *resolver)
{
	table_free(&resolver->spares);
	table_free(&resolver->traced);
	table_free(&resolver->elf_files);
	table_free(&resolver->loaders);
	mapping_close(&resolver->ld_cache);
	pool_free(&resolver->pool);
}

int resolver_open_image(const struct resolver *resolver, const char *real, struct elf_image *image)
{
	*image = (struct elf_image){ .fd = -1 };
	cleanup_free char *host_path = source_host_path(resolver->source, real);
	cleanup_fd int fd = open_to_read_at(AT_FDCWD, host_path);
	if (fd < 0)
		return -1;
	if (!elf_has_magic(fd)) {
		errno = errno == EIO ? EIO : ENOEXEC;
		return -1;
	}
	elf_image_open(steal_fd(&fd), image);
	return 0;
}

const struct elf_facts *resolver_elf(struct resolver *resolver, const char *real)
{
	const struct elf_facts *facts = table_get(&resolver->elf_files, real);
	if (facts)
		return facts;
	struct elf_image image;
	if (resolver_open_image(resolver, real, &image) < 0)
		return NULL;
	facts = elf_facts_read(&image, &resolver->pool);
	elf_image_close(&image);
	table_put(&resolver->elf_files, pool_copy(&resolver->pool, real), (void *)facts);
	return facts;
}

const struct loader_facts *resolver_loader(struct resolver *resolver, const char *real)
{
	const struct loader_facts *facts = table_get(&resolver->loaders, real);
	cleanup(mapping_close) struct mapping file = { 0 };
	if (facts || map_file(resolver, real, &file) < 0)
		return facts;
	facts = loader_facts_read((struct cursor){ .at = file.data, .left = file.size },
				  &resolver->pool);
	table_put(&resolver->loaders, pool_copy(&resolver->pool, real), (void *)facts);
	return facts;
}

static void list_under(struct resolver *resolver, struct table *table, const char *name,
		       const char *path)
{
	string_list *paths = table_get(table, name);
	if (!paths) {
		paths = pool_new(&resolver->pool, string_list);
		pool_adopt(&resolver->pool, paths);
		table_put(table, pool_copy(&resolver->pool, name), paths);
	}
	string_list_add_once(paths, pool_copy(&resolver->pool, path));
}

void resolver_offer_spare(struct resolver *resolver, const char *name, const char *path)
{
	list_under(resolver, &resolver->spares, name, path);
}

const string_list *resolver_spares(const struct resolver *resolver, const char *name)
{
	return table_get(&resolver->spares, name);
}

void resolver_note_traced(struct resolver *resolver, const char *path)
{
	list_under(resolver, &resolver->traced, path_name(path), path);
	resolver_offer_spare(resolver, path_name(path), path);
}

const char *resolver_traced(const struct resolver *resolver, const char *name)
{
	const string_list *paths = table_get(&resolver->traced, name);
	return paths && paths->count == 1 ? paths->items[0] : NULL;
}
