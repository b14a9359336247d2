#include "bundler/doctor/doctor.h"

#include "bundler/plan/scripts.h"
#include "bundler/resolve/demands.h"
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
static const char *usual_loader(const struct elf_facts *elf)
{
	vector_each (need, &elf->needs)
		if (text_equal(need->name, "libc.so") || text_after(need->name, "libc.musl"))
			return elf->machine == EM_386 ? "/lib/ld-musl-i386.so.1" :
							"/lib/ld-musl-x86_64.so.1";
	return elf->machine == EM_386 ? "/lib/ld-linux.so.2" : "/lib64/ld-linux-x86-64.so.2";
}

static void examine_elf(const struct examination *examination, const char *real,
			const struct elf_facts *elf)
{
	if (elf->machine && (!elf_is_supported(elf) || !machine_is_native(elf->machine))) {
		add_error(examination, "wrong-architecture",
			  format(examination, "%s is built for %s, and this machine is x86-64",
				 real, elf_machine_text(elf)),
			  elf_is_supported(elf) ?
				  "pack it --from an arm64 root for such a machine, or run it "
				  "under qemu-user" :
				  "get its x86-64 build, or run it under qemu-user");
		return;
	}
	if (elf->defect || elf->lacks_its_end) {
		bool is_short = !elf->defect || strstr(elf->defect, "truncated");
		add_error(examination, is_short ? "truncated" : "not-a-program",
			  format(examination, "%s: %s", real, elf->defect ?: "it is truncated"),
			  is_short ? FRESH_COPY :
				     "name a linked program or library, or " FRESH_COPY);
		return;
	}
	findings_add(examination->findings, "intact", SEVERITY_INFO,
		     format(examination, "%s is an intact %d-bit %s %s", real, 8 * elf->word_size,
			    elf_machine_text(elf), elf_is_library(elf) ? "library" : "program"),
		     "");

	const struct process *process =
		process_start_with(examination->resolver, real,
				   elf->interpreter	    ?:
					   elf->needs.count ? usual_loader(elf) :
							      NULL);
	if (process->interpreter)
		doctor_examine_libraries(examination, process);
	else if (process->problems.count)
		add_error(examination, "missing-interpreter",
			  format(examination,
				 "%s. The download is not corrupt: this is what \"No such file or "
				 "directory\", \"bad ELF "
				 "interpreter\" and \"not a dynamic executable\" mean here",
				 process->problems.items[0].message),
			  cure_with_root(examination, elf, "bookworm"));
	struct demands demands = demands_of(process);
	checkup_demands(&demands, true, examination->findings);
	checkup_machine(elf->machine, examination->findings);
	doctor_examine_gpu(examination, process);
}

static int examine(const struct examination *examination, const char *path, int depth,
		   struct error *err);

static int examine_script(const struct examination *examination, const char *real,
			  const struct script *script, int depth, struct error *err)
{
	const char *names[] = { script->shebang.interpreter, script->shebang.run_by_env };
	for (size_t i = 0; i < COUNT(names) && names[i]; i++) {
		const char *name = pool_copy(&examination->findings->pool, names[i]);
		const char *path =
			script_find_program(examination->resolver->source, real, name, err);
		if (!path)
			findings_add_error(examination->findings, "bad-shebang", err);
		else if (path && examine(examination, path, depth + 1, err) < 0)
			return -1;
	}
	return 0;
}

static void examine_bundle(const struct examination *examination, const char *host_path)
{
	checkup_bundle(host_path, examination->findings);
	doctor_examine_bundles_gpu(examination, host_path);
}

static void examine_other(const struct examination *examination, const char *real,
			  const char *host_path)
{
	cleanup_free char *start = read_text_at(AT_FDCWD, host_path, 8);
	if (start && (text_after(start, "#!") || text_after(start, "\xef\xbb\xbf#!")))
		add_error(examination, "bad-shebang",
			  format(examination,
				 "%s: its #! line does not start the file, or gives no path", real),
			  "begin it with a line such as #!/bin/sh, and save it without a byte "
			  "order mark");
	else
		add_error(examination, start && !*start ? "truncated" : "not-a-program",
			  format(examination, "%s is neither an ELF file nor a #! script", real),
			  "check what it is with file(1), or " FRESH_COPY);
}

static int examine(const struct examination *examination, const char *path, int depth,
		   struct error *err)
{
	struct resolver *resolver = examination->resolver;
	const char *real = source_real_path(resolver->source, path);
	const struct elf_facts *elf = real ? resolver_elf(resolver, real) : NULL;
	if (!real || (!elf && errno != ENOEXEC))
		return fail_errno(err, cure("check its path and permissions"), "cannot read %s",
				  path);
	cleanup_free char *host_path = source_host_path(resolver->source, real);
	struct script script;
	struct stat status;
	if (elf && bundle_is_recognised(host_path, !elf->interpreter && !elf->needs.count))
		examine_bundle(examination, host_path);
	else if (elf)
		examine_elf(examination, real, elf);
	else if (depth == MAX_SCRIPT_DEPTH || !script_read(resolver->source, real, &script))
		examine_other(examination, real, host_path);
	else if (examine_script(examination, real, &script, depth, err) < 0)
		return -1;
	if (stat(host_path, &status) == 0 && !(status.st_mode & 0111) &&
	    !(elf && elf_is_library(elf)))
		findings_add(
			examination->findings, "not-executable", SEVERITY_WARNING,
			format(examination, "%s is not marked as executable", real),
			format(examination, "chmod +x %s",
			       shell_word(&examination->findings->pool, source_plain_path(real))));
	return 0;
}

int doctor_examine(const struct examination *examination, const char *path, struct error *err)
{
	int result = examine(examination, path, 0, err);
	vector_each (finding, &examination->findings->list) {
		source_tidy_text(finding->message);
		source_tidy_text(finding->cure);
	}
	return result;
}
