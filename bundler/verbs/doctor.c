#include "bundler/doctor/doctor.h"

#include "bundler/assemble/assemble.h"
#include "bundler/describe/json.h"
#include "bundler/verbs/verb.h"

#include <string.h>
#include <unistd.h>

static const char help[] =
	"Usage: holdall doctor FILE [-L DIR]... [--from SOURCE]... [--json]\n\n"
	"Explains why a program, library, script or bundle will not run on this machine, and\n"
	"how to fix that. Does not run FILE. Exits with 1 if it finds an error.\n\n"
	"  -L, --library-dir DIR   search this directory first for libraries\n"
	"      --from SOURCE       read files from SOURCE instead of this machine, as pack does\n"
	"      --mirror URL        fetch packages from this mirror\n"
	"      --keyring FILE      also trust these keys to sign the mirror's index\n"
	"      --json              print the findings as JSON\n\n"
	"Example:\n"
	"  holdall doctor ./old-tool\n";

static void print_json(const struct findings *findings)
{
	json_t *list = json_array();
	vector_each (finding, &findings->list)
		json_array_append_new(list, json_pack("{ss ss so so}", "code", finding->code,
						      "severity", severity_name(finding->severity),
						      "message", json_text(finding->message),
						      "cure", json_text(finding->cure)));
	json_print(json_pack("{so}", "findings", list));
}

static const char *as_options(struct pool *pool, const char *name, const string_list *values)
{
	const char *options = "";
	vector_each (value, values)
		options = pool_format(pool, "%s %s %s", options, name, shell_word(pool, *value));
	return options;
}

static int examine(const struct request *request, struct findings *findings, struct error *err)
{
	struct pool *pool = &findings->pool;
	cleanup(assembly_free) struct assembly assembly;
	if (assemble(request, &(struct lock_file){ 0 }, &assembly, err) < 0)
		return -1;
	const struct source *source = assembly.source;
	cleanup(resolver_free) struct resolver resolver;
	resolver_init(&resolver, source);
	vector_each (folder, &assembly.request.library_folders)
		if (resolver_add_folder(&resolver, *folder, err) < 0)
			return -1;
	/* Unlike pack, doctor prefers a file in the working directory to one on the PATH. */
	const char *given = assembly.request.program;
	if (source_is_host(source) && !strchr(given, '/') && access(given, F_OK) == 0)
		given = pool_format(pool, "./%s", given);
	const struct source_path *path = source_locate_program(source, given, err);
	if (!path)
		return -1;
	const struct examination examination = {
		.resolver = &resolver,
		.findings = findings,
		.given = given,
		.path = path,
		.options = pool_format(pool, "%s%s%s%s",
				       as_options(pool, "-L", &request->library_folders),
				       as_options(pool, "--from", &request->sources),
				       as_options(pool, "--mirror", &request->mirrors),
				       as_options(pool, "--keyring", &request->keyrings)),
		.has_release = assembly.release,
	};
	return doctor_examine(&examination, path, err);
}

static string_list *list_for(struct request *request, int option)
{
	if (option == 'L')
		return &request->library_folders;
	if (option == 'f')
		return &request->sources;
	return option == 'm' ? &request->mirrors : &request->keyrings;
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct option options[] = { HELP_OPTION,
						 { "json", no_argument, NULL, 'j' },
						 { "library-dir", required_argument, NULL, 'L' },
						 { "from", required_argument, NULL, 'f' },
						 { "mirror", required_argument, NULL, 'm' },
						 { "keyring", required_argument, NULL, 'k' },
						 { 0 } };
	cleanup(request_free) struct request request;
	request_init(&request);
	bool as_json = false;
	for (int found; (found = next_option(argc, argv, ":hL:", options, err)) != OPTIONS_END;) {
		if (found == OPTIONS_WRONG)
			return STATUS_WRONG_CALL;
		if (found == 'h') {
			fputs(help, stdout);
			return STATUS_OK;
		}
		if (found == 'j')
			as_json = true;
		else
			vector_push(list_for(&request, found), optarg);
	}
	if (expect_operands(argc, argv, 1, "FILE", err) < 0)
		return STATUS_WRONG_CALL;

	cleanup(findings_free) struct findings findings = { 0 };
	request.program = argv[optind];
	if (examine(&request, &findings, err) < 0)
		return STATUS_FAILED;
	if (as_json)
		print_json(&findings);
	else
		findings_print(&findings);
	err->message[0] = '\0';
	return findings_first_error(&findings) ? STATUS_FAILED : STATUS_OK;
}

const struct verb verb_doctor = {
	.name = "doctor",
	.summary = "explain why a program or bundle will not run on this machine",
	.run = run,
};
