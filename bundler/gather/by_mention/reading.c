/* Reads each part for mentions, and keeps those that mean a file of the source. */
#include "bundler/gather/by_mention/by_mention.h"

#include "bundler/gather/by_mention/program_index.h"
#include "bundler/gather/by_mention/string_scan.h"
#include "bundler/packages/layout.h"
#include "bundler/resolve/script.h"
#include "bundler/resolve/uses.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/format/bundle.h"
#include "common/system/host_paths.h"

#include <string.h>

enum { LONGEST_TEXT = 1 << 20, LONGEST_UNMARKED_TEXT = 64 << 10 };

struct state {
	size_t next_part;
	struct program_index programs;
};

struct part_reading {
	struct state *state;
	const struct gathering *so_far;
	struct wants *wants;
	struct part part;
	enum holder_kind holder_kind;
	struct table forms; /* of the mentions so far, by their text: the strongest, plus 1 */
	struct pool pool;
};

static bool is_new(struct part_reading *reading, enum mention_form form, const char *text)
{
	if ((uintptr_t)table_get(&reading->forms, text) > form)
		return false;
	table_put(&reading->forms, pool_copy(&reading->pool, text), (void *)((uintptr_t)form + 1));
	return true;
}

static const struct source_path *if_it_exists(const struct source_path *path)
{
	return source_real(path) ? path : NULL;
}

static void keep(struct part_reading *reading, enum mention_kind kind, enum mention_form form,
		 const char *text, const struct source_path *path)
{
	vector_push(&reading->wants->facts.mentions,
		    (struct mention){ .holder = reading->part,
				      .holder_kind = reading->holder_kind,
				      .kind = kind,
				      .form = form,
				      .text = pool_copy(reading->wants->pool, text),
				      .path = path });
}

/* It changes nothing, and throws out nearly all words. */
static bool may_matter(const void *context, enum mention_kind kind, enum mention_form form,
		       const char *text)
{
	const struct part_reading *reading = context;
	const struct part *part = &reading->part;
	if (kind == MENTION_NAME)
		return part->role >= ROLE_HELPER &&
		       program_index_may_have(&reading->state->programs, text);
	if (kind == MENTION_RELATIVE_PATH)
		return !part->package && part->role >= ROLE_HELPER && form != FORM_WORD;
	/* Such as /proc/self/exe, which would lead to the packer. */
	return kind != MENTION_PATH || !host_path_is(text, HOST_DEVICE);
}

static void add(void *context, enum mention_kind kind, enum mention_form form, const char *text)
{
	struct part_reading *reading = context;
	const struct part *part = &reading->part;
	struct program_index *programs = &reading->state->programs;
	if (!may_matter(reading, kind, form, text))
		return;
	if (kind != MENTION_MODULE && !is_new(reading, form, text))
		return;

	const struct source_path *path = NULL;
	if (kind == MENTION_NAME)
		path = program_index_find(programs, part, text);
	/* quilt has a script named diff, and runs the system's. Only that one gets the name. */
	const struct source_path *on_path =
		path && part->package ? program_index_find_on_path(programs, part, text) : NULL;
	if (on_path && source_real(on_path) != source_real(path)) {
		keep(reading, MENTION_RELATIVE_PATH, form, text, path);
		path = on_path;
	}
	if (kind == MENTION_RELATIVE_PATH)
		path = if_it_exists(source_join(part->place->folder, text));
	if (kind == MENTION_PATH)
		path = if_it_exists(source_at(reading->so_far->source, text));
	/* A vendor's program may have been built for a place where it does not lie. */
	bool needs_no_file = kind == MENTION_LIBRARY || kind == MENTION_MODULE ||
			     (kind == MENTION_PATH && !part->package);
	if (path || needs_no_file)
		keep(reading, kind, form, text, path);
}

static void read_compiled(struct part_reading *reading, const struct mention_sink *sink)
{
	const struct source_path *place = reading->part.place;
	cleanup(elf_image_close) struct elf_image image;
	/* holdall's own tables name the files of all kinds of programs. */
	if (open_elf_image(place, &image) < 0 ||
	    elf_image_section_contains(&image, ".rodata", BUNDLE_MAGIC))
		return;
	reading->holder_kind = HOLDER_COMPILED;
	const struct elf_file *file = &image.file;
	if (file->section_count == 0)
		string_scan(file->bytes, may_matter, sink);
	static const char *const sections[] = { ".rodata", ".data" };
	for (size_t i = 0; i < COUNT(sections); i++) {
		Elf64_Shdr section;
		if (elf_find_section(file, sections[i], &section))
			string_scan(cursor_slice(file->bytes, section.sh_offset, section.sh_size),
				    may_matter, sink);
	}
	/* .note.dlopen is one of the notes. */
	for (size_t i = 0; i < file->segment_count; i++) {
		Elf64_Phdr segment = elf_segment_at(file, i);
		if (segment.p_type == PT_NOTE)
			mentions_in_strings(elf_segment_bytes(file, &segment), sink);
	}

	const string_list *imports = &resolver_uses(reading->so_far->resolver, place)->imports;
	if (reading->part.role >= ROLE_HELPER &&
	    (string_list_has(imports, "system") || string_list_has(imports, "popen")))
		add(reading, MENTION_PATH, FORM_COMMAND, "/bin/sh");
}

/* Prose and pictures name files too, but not to use them. */
static bool may_be_code(const struct source_path *place, enum file_use use)
{
	static const char *const names[] = { "*.py",	 "*.p[lm]", "*.rb",  "*.sh",  "*.tcl",
					     "*.lua",	 "*.php",   "*.scm", "*.R",   "*.conf",
					     "*.config", "*.cfg",   "*.cnf", "*.ini", "*.so",
					     "libm.a",	 NULL };
	static const char *const prose[] = { "*.*",
					     "README*",
					     "NEWS*",
					     "COPYING*",
					     "LICEN[CS]E*",
					     "AUTHORS",
					     "C[Hh][Aa][Nn][Gg][Ee]*",
					     "tags",
					     NULL };
	if (path_matches_any(place->name, names))
		return true;
	return use != USE_TO_BUILD && !path_matches_any(place->name, prose) &&
	       source_status(place)->size <= LONGEST_UNMARKED_TEXT;
}

/* Other scripts read it in, so it has no #! line. */
static bool is_shell_library(const struct source_path *place, const char *text)
{
	return text_ends_with(place->name, ".sh") || strstr(text, "\tfi\n") ||
	       strstr(text, "\nfi\n");
}

static void add_interpreter(struct part_reading *reading, const char *name)
{
	if (name)
		add(reading, name[0] == '/' ? MENTION_PATH : MENTION_NAME, FORM_COMMAND, name);
}

static void read_text(struct part_reading *reading, const struct mention_sink *sink)
{
	const struct part *part = &reading->part;
	struct script script;
	bool is_script =
		(source_status(part->place)->mode & 0111) || part->role == ROLE_APPLICATION;
	is_script = is_script && script_read(part->place, &script);
	enum file_use use = layout_use(layout_path(reading->so_far->packages, part->place));
	bool is_setting = use == USE_AS_SETTING;
	bool is_own_module = !part->package && *language_of_module(part->place->name);
	if (!is_script && !is_setting && !is_own_module && !may_be_code(part->place, use))
		return;
	/* A self-extracting script has its data after a zero byte. */
	cleanup_free char *text = source_read_start(part->place, LONGEST_TEXT);
	if (!text)
		return;
	const struct cursor bytes = { .at = (const uint8_t *)text, .left = strlen(text) };

	const char *language = "";
	if (is_script)
		language = path_name(script.shebang.run_by_env ?: script.shebang.interpreter);
	reading->holder_kind = is_setting ? HOLDER_SETTING : HOLDER_TEXT;
	if (is_script ? is_shell_name(language) : is_shell_library(part->place, text)) {
		reading->holder_kind = HOLDER_SHELL_SCRIPT;
		mentions_in_shell_script(bytes, sink);
	}
	mentions_in_text(bytes, sink);
	if (!part->package)
		mentions_of_modules(
			bytes, is_script ? language : language_of_module(part->place->name), sink);
	if (is_script) {
		add_interpreter(reading, script.shebang.interpreter);
		add_interpreter(reading, script.shebang.run_by_env);
	}
}

static void read_part(struct part_reading *reading)
{
	const struct part *part = &reading->part;
	if (!S_ISREG(source_status(part->place)->mode) ||
	    (part->package && package_is_libc(part->package)))
		return;
	const struct mention_sink sink = { .add = add, .context = reading };
	if (part->role >= ROLE_HELPER)
		program_index_prepare(&reading->state->programs, reading->so_far, part);
	if (resolver_elf(reading->so_far->resolver, part->place))
		read_compiled(reading, &sink);
	else if (part->role >= ROLE_HELPER)
		read_text(reading, &sink);
}

static int run(void *memory, const struct gathering *so_far, struct wants *wants, struct error *err)
{
	struct state *state = memory;
	for (; state->next_part < so_far->parts.count; state->next_part++) {
		struct part_reading reading = { .state = state,
						.so_far = so_far,
						.wants = wants,
						.part = so_far->parts.items[state->next_part] };
		/* It comes again with its higher role. */
		if (gathering_find(so_far, reading.part.place)->role == reading.part.role)
			read_part(&reading);
		table_free(&reading.forms);
		pool_free(&reading.pool);
	}
	return 0;
}

static void release(void *state)
{
	program_index_free(&((struct state *)state)->programs);
}

const struct gatherer mentions_gatherer = { .state_size = sizeof(struct state),
					    .release = release,
					    .run = run };
