#include "tests/unit/support/elf_sample.h"

#include "tests/support/unit.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

const char GREETING_SOURCE[] = "int puts(const char *);\n"
			       "__attribute__((weak)) void optional(void);\n"
			       "int counter;\n"
			       "void greet(void) { puts(\"hello, sample\"); optional(); }\n";

static void compile(const char *source, const char *flags, struct pool *pool)
{
	CHECK(replace_file("sample.c", source, strlen(source), 0600) == 0);
	cleanup_vector string_list words = { 0 };
	pool_split(pool, pool_format(pool, "cc -o sample sample.c %s", flags), " ", &words);
	cleanup_vector string_list command = { 0 };
	vector_each (word, &words)
		if (**word)
			vector_push(&command, *word);
	vector_push(&command, NULL);
	pid_t child;
	int status;
	CHECK(posix_spawnp(&child, "cc", NULL, NULL, (char **)command.items, environ) == 0);
	CHECK(waitpid(child, &status, 0) == child && status == 0);
}

struct elf_sample *elf_sample_build(const char *source, const char *flags)
{
	static struct elf_sample sample = { .image.fd = -1 };
	elf_image_close(&sample.image);
	pool_free(&sample.pool);

	compile(source, flags, &sample.pool);
	elf_image_open(open_to_read_at(AT_FDCWD, "sample"), &sample.image);
	/* A copy on the heap can be changed, and ASan knows where it ends. */
	size_t size = sample.image.mapping.size;
	CHECK(size > 0);
	sample.data = pool_keep(&sample.pool, xmalloc(size));
	memcpy(sample.data, sample.image.mapping.data, size);
	elf_sample_reread(&sample);
	return &sample;
}

void elf_sample_reread(struct elf_sample *sample)
{
	struct cursor bytes = { .at = sample->data, .left = sample->image.mapping.size };
	sample->image.file = elf_file_parse(bytes);
	sample->facts = elf_facts_read(&sample->image, &sample->pool);
}

void elf_sample_patch(struct elf_sample *sample, uint64_t offset, uint64_t value, size_t size)
{
	store_number(sample->data + offset, value, size);
	elf_sample_reread(sample);
}

void elf_sample_set_tag(struct elf_sample *sample, int64_t tag, uint64_t value)
{
	const struct elf_file *file = &sample->image.file;
	size_t index = 0;
	while (index < file->dynamic_count && elf_dynamic_at(file, index).d_tag != tag)
		index++;
	CHECK(index < file->dynamic_count);
	uint64_t offset = elf_offset_of(file, file->dynamic) + (2 * index + 1) * file->word_size;
	elf_sample_patch(sample, offset, value, file->word_size);
}

void elf_sample_strip_sections(struct elf_sample *sample)
{
	if (sample->image.file.word_size == 8)
		elf_sample_patch(sample, offsetof(Elf64_Ehdr, e_shoff), 0, 8);
	else
		elf_sample_patch(sample, offsetof(Elf32_Ehdr, e_shoff), 0, 4);
}
