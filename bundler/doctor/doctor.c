#include "bundler/doctor/doctor.h"

#include "bundler/resolve/demands.h"
#include "bundler/resolve/script.h"
#include "bundler/source/host_path.h"
#include "common/base/text.h"
#include "common/format/bundle.h"
#include "common/system/machines.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#define format(examination, ...) pool_format(&(examination)->findings->pool, __VA_ARGS__)
#define FRESH_COPY "download or copy it again"

static void add_error(const struct examination *examination, const char *code, const char *message,
		      const char *cure)
{
	findings_add(examination->findings, code, SEVERITY_ERROR, message, cure);
}

/* A library names no loader, so it is tried with the usual one. */
static const char *loader_for(const struct elf_facts *elf)
{
	if (elf->interpreter || elf->needs.count == 0)
		return elf->interpreter;
	const struct machine *machine = machine_find(elf->machine);
	vector_each (need, &elf->needs)
		if (text_equal(need->name, "libc.so") || text_after(need->name, "libc.musl"))
			return machine->musl_loader;
	return machine->glibc_loader;
}

/* Returns false, with an error among the findings, if no loader here could take the file. */
static bool check_file(const struct examination *examination, const char *path,
		       const struct elf_facts *elf)
{
	if (elf->machine && (!elf_is_supported(elf) || !machine_is_native(elf->machine))) {
		const char *host = machine_of_host()->title;
		const char *advice =
			format(examination, "get its %s build, or run it under qemu-user", host);
		if (elf_is_supported(elf))
			advice = format(examination,
					"pack it --from an %s root and run it on such a machine, "
					"or run it under qemu-user",
					machine_find(elf->machine)->debian_name);
		add_error(examination, "wrong-architecture",
			  format(examination, "%s is built for %s, and this machine is %s", path,
				 elf_machine_text(elf), host),
			  advice);
		return false;
	}
	if (elf->defect && !elf->is_truncated) {
		add_error(examination, "not-a-program",
			  format(examination, "%s: %s", path, elf->defect),
			  "specify a linked program or library, or " FRESH_COPY);
		return false;
	}
	if (elf->is_truncated || elf->lacks_its_end) {
		add_error(examination, "truncated",
			  format(examination, "%s: %s", path, elf->defect ?: "it is truncated"),
			  FRESH_COPY);
		return false;
	}
	return true;
}

static void examine_elf(const struct examination *examination, const struct source_path *real,
			const struct elf_facts *elf)
{
	if (!check_file(examination, real->text, elf))
		return;
	findings_add(examination->findings, "intact", SEVERITY_INFO,
		     format(examination, "%s is an intact %d-bit %s %s", real->text,
			    8 * elf->word_size, elf_machine_text(elf),
			    elf_is_library(elf) ? "library" : "program"),
		     "");

	const struct process *process =
		process_start_with(examination->resolver, real, loader_for(elf));
	if (process->interpreter)
		doctor_examine_libraries(examination, process);
	else if (process->problems.count)
		add_error(examination, "missing-interpreter",
			  format(examination,
				 "%s. The download is not corrupt: this is what \"No such file or "
				 "directory\", \"bad ELF interpreter\" and \"not a dynamic "
				 "executable\" mean here",
				 process->problems.items[0].message),
			  cure_with_release(examination, elf));

	struct demands demands = demands_of(process);
	checkup_demands(&demands, true, examination->findings);
	checkup_machine(elf->machine, examination->findings);
	doctor_examine_gpu(examination, process);
}

static int examine(const struct examination *examination, const struct source_path *path, int depth,
		   struct error *err);

static int examine_script(const struct examination *examination, const struct source_path *real,
			  const struct script *script, int depth, struct error *err)
{
	const char *names[] = { script->shebang.interpreter, script->shebang.run_by_env };
	for (size_t i = 0; i < COUNT(names) && names[i]; i++) {
		const struct source_path *path =
			script_find_program(examination->resolver->source, real, names[i], err);
		if (!path)
			findings_add_error(examination->findings, "bad-shebang", err);
		else if (examine(examination, path, depth + 1, err) < 0)
			return -1;
	}
	return 0;
}

static void examine_other(const struct examination *examination, const struct source_path *real)
{
	cleanup_free char *start = source_read_start(real, 8);
	if (start && (text_after(start, "#!") || text_after(start, "\xef\xbb\xbf#!"))) {
		add_error(examination, "bad-shebang",
			  format(examination,
				 "%s: its #! line is not at the start of the file, or has no path",
				 real->text),
			  "begin it with a line such as #!/bin/sh, and save it without a byte "
			  "order mark");
		return;
	}
	bool is_empty = start && !*start;
	add_error(examination, is_empty ? "truncated" : "not-a-program",
		  format(examination, "%s is neither an ELF file nor a #! script", real->text),
		  "check what it is with file(1), or " FRESH_COPY);
}

static int examine(const struct examination *examination, const struct source_path *path, int depth,
		   struct error *err)
{
	const struct source_path *real = source_real(path);
	const struct elf_facts *elf = resolver_elf(examination->resolver, real);
	if (!real || (!elf && errno != ENOEXEC))
		return fail_errno(err, cure("check its path and permissions"), "cannot read %s",
				  path->text);

	cleanup_free char *host_path = source_host_path(real);
	struct script script;
	if (elf && bundle_is_recognised(host_path, !elf->interpreter && !elf->needs.count)) {
		checkup_bundle(host_path, examination->findings);
		doctor_examine_bundles_gpu(examination, host_path);
	} else if (elf) {
		examine_elf(examination, real, elf);
	} else if (depth == MAX_SCRIPT_DEPTH || !script_read(real, &script)) {
		examine_other(examination, real);
	} else if (examine_script(examination, real, &script, depth, err) < 0) {
		return -1;
	}

	if (!(source_status(real)->mode & 0111) && !(elf && elf_is_library(elf)))
		findings_add(examination->findings, "not-executable", SEVERITY_WARNING,
			     format(examination, "%s is not marked as executable", real->text),
			     format(examination, "chmod +x %s",
				    shell_word(&examination->findings->pool, real->text)));
	return 0;
}

int doctor_examine(const struct examination *examination, const struct source_path *path,
		   struct error *err)
{
	return examine(examination, path, 0, err);
}
