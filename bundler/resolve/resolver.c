#include "bundler/resolve/resolver.h"

#include "common/elf/ld_cache.h"

#include <stdlib.h>
#include <string.h>

static void read_configured_folders(struct resolver *resolver)
{
	const struct source_path *etc = source_at(resolver->source, "/etc");
	cleanup_vector source_path_list files = { 0 };
	source_glob(etc, "ld.so.conf.d/*.conf", &files);
	source_glob(etc, "ld.so.conf", &files);
	vector_each (file, &files) {
		cleanup_free char *text = source_read_start(*file, 1 << 16);
		cleanup_vector string_list lines = { 0 };
		pool_split(&resolver->pool, text ?: "", "\n", &lines);
		vector_each (line, &lines)
			if (**line == '/')
				vector_push(&resolver->configured_folders,
					    source_at(resolver->source, *line));
	}
}

void resolver_init(struct resolver *resolver, const struct source *source)
{
	*resolver = (struct resolver){ .source = source };
	if (source_is_host(source))
		resolver->library_path = getenv("LD_LIBRARY_PATH");
	else
		read_configured_folders(resolver);
	source_map(source_at(source, LD_CACHE_PATH), &resolver->ld_cache);
}

void resolver_free(struct resolver *resolver)
{
	vector_each (table, &resolver->tables)
		table_free(*table);
	free(resolver->tables.items);
	free(resolver->first_folders.items);
	free(resolver->own_folders.items);
	free(resolver->vendor_folders.items);
	free(resolver->toolkit_cores.items);
	free(resolver->configured_folders.items);
	free(resolver->host_libraries.items);
	table_free(&resolver->spares);
	table_free(&resolver->traced);
	table_free(&resolver->elf_files);
	table_free(&resolver->elf_uses);
	table_free(&resolver->loaders);
	table_free(&resolver->search_lists);
	mapping_close(&resolver->ld_cache);
	pool_free(&resolver->pool);
}

int resolver_add_folder(struct resolver *resolver, const char *given, struct error *err)
{
	const struct source_path *real = source_real(source_given(resolver->source, given));
	if (!source_is_folder(real)) {
		error_set_errno(err, real ? ENOTDIR : errno,
				cure("specify a directory that contains libraries"), "-L %s",
				given);
		return -1;
	}
	vector_push(&resolver->first_folders, real);
	return 0;
}

int open_elf_image(const struct source_path *path, struct elf_image *image)
{
	*image = (struct elf_image){ .fd = -1 };
	const struct source_path *real = source_real(path);
	const uint8_t *head = real ? source_head(real) : NULL;
	if (!head)
		return -1;
	if (memcmp(head, ELFMAG, SELFMAG) != 0) {
		errno = ENOEXEC;
		return -1;
	}
	cleanup_fd int fd = source_open_real(real);
	if (fd < 0)
		return -1;
	elf_image_open(steal_fd(&fd), image);
	return 0;
}

const struct elf_facts *resolver_elf(struct resolver *resolver, const struct source_path *path)
{
	const struct source_path *real = source_real(path);
	if (!real)
		return NULL;
	const struct elf_facts *facts = table_get(&resolver->elf_files, real->key);
	struct elf_image image;
	if (facts || open_elf_image(real, &image) < 0)
		return facts;
	facts = elf_facts_read(&image, &resolver->pool);
	elf_image_close(&image);
	table_put(&resolver->elf_files, real->key, facts);
	return facts;
}

const struct loader_facts *resolver_loader(struct resolver *resolver,
					   const struct source_path *real)
{
	const struct loader_facts *facts = table_get(&resolver->loaders, real->key);
	cleanup(mapping_close) struct mapping file = { 0 };
	if (facts || source_map(real, &file) < 0)
		return facts;
	facts = loader_facts_read((struct cursor){ .at = file.data, .left = file.size },
				  &resolver->pool);
	table_put(&resolver->loaders, real->key, facts);
	return facts;
}

static void list_under(struct resolver *resolver, struct table *table, const char *name,
		       const struct source_path *path)
{
	source_path_list *paths = table_get(table, name);
	if (!paths) {
		paths = pool_new(&resolver->pool, source_path_list);
		pool_adopt(&resolver->pool, paths);
		table_put(table, name, paths);
	}
	if (paths->count == 0 || *vector_last(paths) != path)
		vector_push(paths, path);
}

void resolver_offer_spare(struct resolver *resolver, const char *name,
			  const struct source_path *path)
{
	list_under(resolver, &resolver->spares, name, path);
}

const source_path_list *resolver_spares(const struct resolver *resolver, const char *name)
{
	return table_get(&resolver->spares, name);
}

void resolver_note_traced(struct resolver *resolver, const struct source_path *path)
{
	list_under(resolver, &resolver->traced, path->name, path);
	resolver_offer_spare(resolver, path->name, path);
}

const struct source_path *resolver_traced(const struct resolver *resolver, const char *name)
{
	const source_path_list *paths = table_get(&resolver->traced, name);
	return paths && paths->count == 1 ? paths->items[0] : NULL;
}
