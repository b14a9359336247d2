#include "bundler/request/lock_file.h"

#include "common/base/files.h"
#include "common/base/text.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The first format had no such line. Its readers take this one for a comment. */
#define HEADING "# holdall lock 2"
#define SEPARATOR "  "
/* To sha256sum and to earlier readers, a line that starts so is a comment. */
#define NOTE "#:"
#define HEX_DIGITS "0123456789abcdefABCDEF"
#define RESTORE cure("restore the lock file, or remove it")

enum { DIGITS = 64, LONGEST_LOCK = 1 << 30 };

/* Cuts the first line off `*rest`, which is null after the last. A line ends in LF, CRLF or CR. */
static char *next_line(char **rest)
{
	const char *end = *rest + strcspn(*rest, "\r\n");
	bool has_crlf = text_after(end, "\r\n");
	char *line = strsep(rest, "\r\n");
	if (has_crlf)
		(*rest)++;
	return line;
}

static bool is_word(const char *text)
{
	for (const char *at = text; *at; at++)
		if (!isgraph((unsigned char)*at))
			return false;
	return *text;
}

bool fetched_package_is_sound(const struct fetched_package *package)
{
	cleanup_free char *padded = xformat("/%s/", package->place);
	return is_word(package->name) && is_word(package->version) &&
	       is_word(package->architecture) && is_word(package->place) &&
	       !strstr(padded, "/../") && !strcasestr(padded, "%2e") &&
	       strlen(package->sha256) == DIGITS && strspn(package->sha256, HEX_DIGITS) == DIGITS;
}

static bool read_fetched(char *rest, struct lock_file *lock)
{
	struct fetched_package package = { .name = text_cut_word(&rest) };
	package.version = text_cut_word(&rest);
	package.architecture = text_cut_word(&rest);
	package.size = strtoull(text_cut_word(&rest), NULL, 10);
	char *sha256 = text_cut_word(&rest);
	for (char *digit = sha256; *digit; digit++)
		*digit = (char)tolower((unsigned char)*digit);
	package.sha256 = sha256;
	package.place = text_cut_word(&rest);
	vector_push(&lock->fetched, package);
	return lock->release && fetched_package_is_sound(&package);
}

/* `owner` gets the package of the inputs that follow. A note of an unknown kind is passed over. */
static bool read_note(char *rest, struct lock_file *lock, struct locked_input *owner)
{
	const char *kind = text_cut_word(&rest);
	if (strcasecmp(kind, "fetched") == 0)
		return read_fetched(rest, lock);
	if (strcasecmp(kind, "release") == 0) {
		lock->release = text_cut_word(&rest);
		return *lock->release;
	}
	if (strcasecmp(kind, "package") == 0) {
		owner->package = text_cut_word(&rest);
		owner->version = text_cut_word(&rest);
		return *owner->package;
	}
	return true;
}

int lock_file_parse(const char *path, char *text, struct lock_file *lock, struct error *err)
{
	*lock = (struct lock_file){ .exists = true, .is_first_format = true, .text = text };
	char *rest = (char *)text_without_bom(text);
	struct locked_input input = { 0 };
	for (int number = 1; rest; number++) {
		char *line = next_line(&rest);
		char *start = line + strspn(line, " \t");
		if (strncasecmp(start, HEADING, strlen(HEADING)) == 0)
			lock->is_first_format = false;
		if (!lock->is_first_format && text_after(start, NOTE) &&
		    !read_note(start + strlen(NOTE), lock, &input))
			return fail(err, RESTORE, "%s:%d: this line about a package is damaged",
				    path, number);
		if (!*start || *start == '#')
			continue;
		if (strspn(line, HEX_DIGITS) != DIGITS || !text_after(line + DIGITS, SEPARATOR "/"))
			return fail(err, RESTORE,
				    "%s:%d: expected a SHA-256, two spaces and a path", path,
				    number);
		line[DIGITS] = '\0';
		input.sha256 = line;
		input.path = line + DIGITS + strlen(SEPARATOR);
		vector_push(&lock->inputs, input);
	}
	return 0;
}

int lock_file_read(const char *path, struct lock_file *lock, struct error *err)
{
	char *text = read_whole_file_at(AT_FDCWD, path, LONGEST_LOCK, NULL);
	if (text)
		return lock_file_parse(path, text, lock, err);
	if (errno == ENOENT)
		return 0;
	return fail_errno(err, cure("check its path"), "cannot read the lock file %s", path);
}

void lock_file_free(struct lock_file *lock)
{
	free(lock->fetched.items);
	free(lock->inputs.items);
	free(lock->text);
}

static void print_lock(FILE *out, const struct lock_file *lock)
{
	fputs(HEADING "\n", out);
	if (lock->release)
		fprintf(out, NOTE " release %s\n", lock->release);
	vector_each (package, &lock->fetched)
		fprintf(out, NOTE " fetched %s %s %s %" PRIu64 " %s %s\n", package->name,
			package->version, package->architecture, package->size, package->sha256,
			package->place);
	const struct locked_input *last = NULL;
	vector_each (input, &lock->inputs) {
		if (input->package && (!last || !text_equal(last->package, input->package) ||
				       !text_equal(last->version, input->version))) {
			fprintf(out, NOTE " package %s %s\n", input->package, input->version);
			last = input;
		}
		fprintf(out, "%s" SEPARATOR "%s\n", input->sha256, input->path);
	}
}

int lock_file_write(const char *path, const struct lock_file *lock, struct error *err)
{
	cleanup_free char *text = NULL;
	size_t size = 0;
	FILE *out = must_exist(open_memstream(&text, &size));
	print_lock(out, lock);
	if (fclose(out) != 0 || replace_file(path, text, size, 0644) < 0)
		return fail_errno(err, cure("choose another path"), "cannot write the lock file %s",
				  path);
	return 0;
}
