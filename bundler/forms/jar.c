/* A .jar: Java runs it, with the other jars that its manifest names. */
#include "bundler/forms/forms.h"

#include "bundler/base/jar_name.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <archive.h>
#include <archive_entry.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_MANIFEST = 1 << 20, BLOCK_SIZE = 64 << 10 };

static void close_archive(struct archive **archive)
{
	archive_read_free(*archive);
}

/* "" for a jar without one; null if the file is no ZIP archive, or is damaged. */
static char *read_manifest(const struct source_path *jar)
{
	cleanup_fd int fd = source_open(jar);
	cleanup(close_archive) struct archive *archive = must_exist(archive_read_new());
	archive_read_support_format_zip_seekable(archive);
	if (fd < 0 || archive_read_open_fd(archive, fd, BLOCK_SIZE) != ARCHIVE_OK)
		return NULL;
	struct archive_entry *entry;
	int status;
	while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
	       status == ARCHIVE_WARN) {
		if (strcasecmp(archive_entry_pathname(entry) ?: "", "META-INF/MANIFEST.MF") != 0)
			continue;
		cleanup_free char *text = xcalloc(LONGEST_MANIFEST + 1, 1);
		return archive_read_data(archive, text, LONGEST_MANIFEST) < 0 ? NULL : steal(text);
	}
	return status == ARCHIVE_EOF ? xstrdup("") : NULL;
}

/* A line that starts with a space continues the one before. */
static void join_lines(char *text)
{
	char *to = text;
	for (const char *from = text; *from; from++) {
		if (from[0] == '\n' && from[1] == ' ')
			from++;
		else if (*from != '\r')
			*to++ = *from;
	}
	*to = '\0';
}

/* Null if the manifest lacks it. */
static char *attribute_of(const char *manifest, const char *key)
{
	for (const char *line = manifest; *line && *line != '\n';) {
		size_t length = strcspn(line, "\n");
		if (strncasecmp(line, key, strlen(key)) == 0)
			return xstrndup(line + strlen(key), length - strlen(key));
		line += length + (line[length] ? 1 : 0);
	}
	return NULL;
}

/* The entries of a class path are URLs. */
static void decode_url(char *text)
{
	char *to = text;
	for (const char *from = text_after(text, "file:") ?: text; *from; from++) {
		if (from[0] == '%' && isxdigit((unsigned char)from[1]) &&
		    isxdigit((unsigned char)from[2])) {
			*to++ = (char)strtol((char[]){ from[1], from[2], '\0' }, NULL, 16);
			from += 2;
		} else {
			*to++ = *from;
		}
	}
	*to = '\0';
}

struct class_path {
	const struct source *source;
	struct request *plain;
	struct table seen;
};

static void add_jar(struct class_path *class_path, const char *given);

static void add_entry(struct class_path *class_path, const char *jar, const char *entry)
{
	cleanup_free char *folder = path_folder(jar);
	const char *given = entry[0] == '/' ?
				    entry :
				    pool_keep(&class_path->plain->pool, path_join(folder, entry));
	const struct source_path *real = source_real(source_given(class_path->source, given));
	/* A download's manifest could name any file or folder of the user's. */
	if (source_is_file(real) && is_jar_name(real->name))
		add_jar(class_path, given);
	else if (real)
		warn("left-out-path", cure("if the program needs it, pack it with --add %s", given),
		     "left out %s, which is on the class path of %s", real->text, jar);
	else
		warn("missing-class-path", cure("put it there if the program needs it"),
		     "%s is on the class path of %s, and does not exist", given, jar);
}

/* `given` has a slash. */
static void add_jar(struct class_path *class_path, const char *given)
{
	struct request *plain = class_path->plain;
	const struct source_path *path = source_given(class_path->source, given);
	vector_push(&plain->additions, given);
	if (!table_add(&class_path->seen, source_real(path)->key))
		return;
	cleanup_free char *manifest = read_manifest(path);
	if (!manifest)
		return;
	join_lines(manifest);
	char *rest = attribute_of(manifest, "Class-Path: ");
	if (rest)
		pool_keep(&plain->pool, rest);
	while (rest) {
		char *entry = strsep(&rest, " ");
		decode_url(entry);
		if (*entry)
			add_entry(class_path, given, entry);
	}
}

static const char *find_java(const struct source *source, struct pool *pool)
{
	const char *home = source_is_host(source) ? getenv("JAVA_HOME") : NULL;
	if (home && *home) {
		const char *java = pool_format(pool, "%s/bin/java", home);
		if (source_is_file(source_given(source, java)))
			return java;
	}
	return source_find_program(source, "java") ? "java" : NULL;
}

int jar_make_plain(const struct form *form, struct request *plain, struct error *err)
{
	cleanup_free char *manifest = read_manifest(form->real);
	if (!manifest)
		return fail(err, cure("get a complete, readable copy"),
			    "%s: not a ZIP archive, or damaged", form->given);
	join_lines(manifest);
	cleanup_free char *main_class = attribute_of(manifest, "Main-Class: ");
	if (!main_class)
		return fail(
			err,
			cure("pack java, with --add for the jar and --arg for -cp and the class"),
			"%s: its manifest has no Main-Class", form->given);
	plain->program = find_java(form->source, &plain->pool);
	if (!plain->program)
		return fail(err, cure("install a Java runtime, or set JAVA_HOME"),
			    "%s: there is no java to run it", form->given);

	const char *name = path_name(form->given);
	if (strlen(name) > strlen(".jar"))
		plain->name =
			pool_keep(&plain->pool, xstrndup(name, strlen(name) - strlen(".jar")));
	cleanup_vector string_list own = { 0 };
	vector_each (argument, &plain->arguments)
		vector_push(&own, *argument);
	plain->arguments.count = 0;
	vector_push(&plain->arguments, "-jar");
	vector_push(&plain->arguments, form->in_tree);
	vector_each (argument, &own)
		vector_push(&plain->arguments, *argument);

	/* Java resolves links before it reads the class path. */
	const char *jar = form->real->text;
	if (form->given[0] != '/') {
		/* Beside a root, only a relative path means a file of the host. */
		cleanup_free char *way =
			path_relative(source_real(source_given(form->source, "."))->text, jar);
		jar = pool_format(&plain->pool, "./%s", way);
	}
	struct class_path class_path = { .source = form->source, .plain = plain };
	add_jar(&class_path, jar);
	table_free(&class_path.seen);
	return 0;
}
