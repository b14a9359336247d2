#include "bundler/doctor/doctor.h"

#include "bundler/describe/json.h"
#include "bundler/verbs/verb.h"

#include <string.h>
#include <unistd.h>

static const char help[] =
	"Usage: holdall doctor FILE [-L DIR]... [--from SOURCE]... [--json]\n\n"
	"Says why a program, library, script or bundle will not start here, and the cure.\n"
	"Nothing is run. Exits 1 if it finds an error.\n\n"
	"  -L, --library-dir DIR   search here first for libraries\n"
	"      --from SOURCE       look in this root instead of the host, as pack does\n"
	"      --json              print the findings for scripts\n\n"
	"Example:\n  holdall doctor ./old-tool\n";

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

static int examine(const char *given, const string_list *folders, const string_list *sources,
		   struct findings *findings, struct error *err)
{
	const char *options = "";
	vector_each (folder, folders)
		options = pool_format(&findings->pool, "%s -L %s", options,
				      shell_word(&findings->pool, *folder));
	vector_each (source, sources)
		options = pool_format(&findings->pool, "%s --from %s", options,
				      shell_word(&findings->pool, *source));

	const char *culprit;
	cleanup(source_free) struct source *source = source_new(sources, &culprit, err);
	if (!source)
		return -1;
	cleanup(resolver_free) struct resolver resolver;
	resolver_init(&resolver, source);
	vector_each (folder, folders)
		if (resolver_add_folder(&resolver, *folder, err) < 0)
			return -1;
	/* Unlike pack, doctor prefers a file in the working directory to one on the PATH. */
	if (source_is_host(source) && !strchr(given, '/') && access(given, F_OK) == 0)
		given = pool_format(&findings->pool, "./%s", given);
	const struct source_path *path = source_locate_program(source, given, err);
	const struct examination examination = {
		.resolver = &resolver, .findings = findings, .given = given, .options = options
	};
	return path ? doctor_examine(&examination, path, err) : -1;
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct option options[] = { HELP_OPTION,
						 { "json", no_argument, NULL, 'j' },
						 { "library-dir", required_argument, NULL, 'L' },
						 { "from", required_argument, NULL, 'f' },
						 { 0 } };
	cleanup_vector string_list folders = { 0 }, sources = { 0 };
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
			vector_push(found == 'L' ? &folders : &sources, optarg);
	}
	if (expect_operands(argc, argv, 1, "FILE", err) < 0)
		return STATUS_WRONG_CALL;

	cleanup(findings_free) struct findings findings = { 0 };
	if (examine(argv[optind], &folders, &sources, &findings, err) < 0)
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
	.summary = "say why a program or bundle will not start here",
	.run = run,
};
