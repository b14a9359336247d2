#include "runtime/sandbox/report.h"

#include "common/base/log.h"
#include "common/base/path.h"
#include "common/base/text.h"
#include "common/base/warnings.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { MOST_DENIALS = 1000, MOST_NAMES_IN_A_WARNING = 3 };

static bool has_denial(const struct run_report *run, const struct advice *advice)
{
	vector_each (line, &run->lines)
		if (line->advice.grant && text_equal(line->advice.what, advice->what))
			return true;
	return false;
}

void report_add(struct run_report *run, const struct sandboxed *program, enum note_kind kind,
		const char *subject)
{
	if (kind >= NOTE_LOST_OUTPUT) {
		vector_push(&run->lines,
			    (struct report_line){ .kind = kind,
						  .subject = pool_copy(&run->pool, subject) });
		return;
	}
	cleanup(advice_free) struct advice advice = advice_for(program, kind, subject);
	if (!advice.grant || has_denial(run, &advice))
		return;
	if (run->denials == MOST_DENIALS) {
		run->is_cut_short = true;
		return;
	}
	struct advice kept = advice;
	pool_keep(&run->pool, steal(advice.what));
	pool_keep(&run->pool, steal(advice.grant));
	vector_push(&run->lines, (struct report_line){ .kind = kind,
						       .subject = pool_copy(&run->pool, subject),
						       .advice = kept });
	run->denials++;
}

/* A program looks at each folder on its way to a file. Only the file is worth a grant. */
static bool is_on_way_to_other(const struct run_report *run, const struct report_line *line)
{
	vector_each (other, &run->lines) {
		const char *rest = path_under(other->subject, line->subject);
		if (line->kind == NOTE_READ && other->advice.grant && rest && *rest)
			return true;
	}
	return false;
}

/* The user may paste it, and the program has chosen it. */
static char *quote_for_shell(const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				    "0123456789/=._+,:@%-";
	if (word[strspn(word, plain)] == '\0')
		return xstrdup(word);
	byte_buffer quoted = { 0 };
	byte_buffer_append(&quoted, "'", 1);
	for (; *word; word++) {
		if (*word == '\'')
			byte_buffer_append(&quoted, "'\\'", 3);
		byte_buffer_append(&quoted, word, 1);
	}
	byte_buffer_append(&quoted, "'", 2);
	return (char *)quoted.items;
}

static bool lacks_display(const struct sandboxed *program)
{
	if (program->policy->display || (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY")))
		return false;
	vector_each (file, &program->launch->vital_files)
		if (text_after(path_name(file->path), "libxcb.so") ||
		    text_after(path_name(file->path), "libwayland-client.so"))
			return true;
	return false;
}

static void print_denial(const char *prefix, const char *what, const char *grant)
{
	cleanup_free char *quoted = quote_for_shell(grant);
	report("  %s: %sallow %s", what, prefix, quoted);
}

static size_t count_routine_in(const struct run_report *run, const char *folder)
{
	size_t count = 0;
	vector_each (line, &run->lines)
		count += line->advice.is_routine && path_under(line->subject, folder);
	return count;
}

static bool is_under_any(const char *path, const string_list *folders)
{
	vector_each (folder, folders)
		if (path_under(path, *folder))
			return true;
	return false;
}

/* Several in one folder take one line, unless the folder is as wide as /etc or /usr/lib. */
static void print_routine_denials(const struct run_report *run, const char *prefix)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector string_list printed = { 0 };
	vector_each (line, &run->lines) {
		if (!line->advice.is_routine || is_on_way_to_other(run, line) ||
		    is_under_any(line->subject, &printed))
			continue;
		if (printed.count == 0)
			report("the sandbox hid these system files, which few programs need:");
		const char *folder = pool_keep(&pool, path_folder(line->subject));
		size_t count = count_routine_in(run, folder);
		if (count > 1 && path_depth(folder + 1) > 2) {
			print_denial(prefix,
				     pool_format(&pool, "reading %zu files in %s", count, folder),
				     pool_format(&pool, "read=%s", folder));
			vector_push(&printed, folder);
		} else {
			print_denial(prefix, line->advice.what, line->advice.grant);
			vector_push(&printed, line->subject);
		}
	}
}

/* What matters most comes last, where the user's eye is. */
static void print_denials(const struct run_report *run, const struct sandboxed *program)
{
	const char *prefix = program->option_prefix;
	print_routine_denials(run, prefix);
	size_t count = 0;
	vector_each (line, &run->lines) {
		if (!line->advice.grant || line->advice.is_routine || is_on_way_to_other(run, line))
			continue;
		if (count++ == 0)
			report("the sandbox denied:");
		print_denial(prefix, line->advice.what, line->advice.grant);
	}
	if (run->is_cut_short)
		report("the sandbox denied more than is listed here");
	else if (count == 0)
		report("the sandbox denied nothing %sthat %sallow could grant",
		       run->denials ? "else " : "", prefix);
	/* Without its variable, a program does not even try. */
	if (lacks_display(program))
		report("the program had no access to your display: %sallow display", prefix);
}

static void warn_of_lost_files(const struct run_report *run, const struct sandboxed *program,
			       enum note_kind kind, const char *grant)
{
	cleanup_vector string_list names = { 0 };
	bool has_more = false;
	vector_each (line, &run->lines) {
		if (line->kind == kind && names.count < MOST_NAMES_IN_A_WARNING)
			vector_push(&names, line->subject);
		else if (line->kind == kind)
			has_more = true;
	}
	if (names.count == 0)
		return;
	cleanup_free char *list = string_list_join(&names, ", ");
	warn("discarded",
	     cure("to keep such files, pass %sallow %s", program->option_prefix, grant),
	     "the sandbox discarded %s%s", list, has_more ? " and more" : "");
}

static bool has_failed(int status)
{
	/* With that status, holdall has said what is wrong. */
	if (WIFEXITED(status))
		return WEXITSTATUS(status) != 0 && WEXITSTATUS(status) != EXIT_SANDBOX_FAILED;
	/* Other signals come from outside, such as by Ctrl-C or a closed pipe. */
	int signal = WTERMSIG(status);
	return signal == SIGABRT || signal == SIGSEGV || signal == SIGBUS || signal == SIGILL ||
	       signal == SIGTRAP || signal == SIGFPE || signal == SIGSYS;
}

void report_print(const struct run_report *run, const struct sandboxed *program, int status)
{
	if (program->explains)
		print_denials(run, program);
	warn_of_lost_files(run, program, NOTE_LOST_SHARED_MEMORY, "write=/dev/shm");
	warn_of_lost_files(run, program, NOTE_LOST_TEMPORARY, "write=/tmp");
	warn_of_lost_files(run, program, NOTE_LOST_SETTING, "home");
	warn_of_lost_files(run, program, NOTE_LOST_OUTPUT, "write=.");
	if (!program->explains && has_failed(status))
		report("%s failed in the sandbox; %sexplain lists what it was denied",
		       program->launch->name, program->option_prefix);
}

void report_free(struct run_report *run)
{
	free(run->lines.items);
	pool_free(&run->pool);
}
