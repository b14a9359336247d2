/* What is read in the place of a package's installation. The input is its install script, its MIME
 * types, its schemas and their overrides, with zero bytes between them. */
#include "tests/fuzz/target.h"

#include "bundler/install/install.h"
#include "bundler/install/script_commands.h"

#include <string.h>

static struct error err;

static void write_part(struct source *source, const char *path, struct cursor *input)
{
	const char *text = cursor_string(input);
	if (source_write_file(source, path, text, strlen(text), &err) < 0)
		abort();
}

static void check_command(void *context, const string_list *words)
{
	if (words->count == 0)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct cursor input = { .at = data, .left = size };
	cleanup(pool_free) struct pool pool = { 0 };
	script_commands_visit(cursor_string(&input), "a", &pool, check_command, NULL);

	/* A new one for each input would take most of the time. */
	static struct source *source;
	if (!source)
		source = source_new_empty(&err);
	if (!source)
		abort();
	write_part(source, "/usr/share/mime/packages/a.xml", &input);
	write_part(source, "/usr/share/glib-2.0/schemas/a.gschema.xml", &input);
	write_part(source, "/usr/share/glib-2.0/schemas/a.gschema.override", &input);
	install_mime_database(source, &err);
	install_schemas(source, &err);
	return 0;
}
