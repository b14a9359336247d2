#include "bundler/verbs/verb.h"

#include "common/base/text.h"

#include <stdio.h>

int next_option(int argc, char **argv, const char *letters, const struct option *options,
		struct error *err)
{
	int first_unread = optind ?: 1;
	int found = getopt_long(argc, argv, letters, options, NULL);
	if (found != ':' && found != '?')
		return found;
	/* musl steps past the end when the last argument has no value. */
	const char *word = argv[optind - 1] ?: argv[optind - 2];
	if (found == ':')
		error_set(err, NO_CURE, "%s requires a value", word);
	else if (optopt && (optind == first_unread || !text_after(word, "--")))
		error_set(err, NO_CURE, "unknown option -%c", optopt);
	else
		error_set(err, NO_CURE, "unknown option %s", word);
	return OPTIONS_WRONG;
}

int split_at_dashes(int argc, char **argv, string_list *rest)
{
	int own = 1;
	while (own < argc && (!text_equal(argv[own], "--") || text_equal(argv[own - 1], "--arg")))
		own++;
	for (int i = own + 1; i < argc; i++)
		vector_push(rest, argv[i]);
	return own;
}

int expect_operands(int argc, char **argv, int count, const char *names, struct error *err)
{
	if (argc - optind < count)
		return fail(err, NO_CURE, "%s requires %s", argv[0], names);
	if (argc - optind > count)
		return fail(err, NO_CURE, "unexpected argument '%s' after %s", argv[optind + count],
			    names);
	return 0;
}

bool read_call(int argc, char **argv, const struct call_form *form, const char **value, int *status,
	       struct error *err)
{
	const struct option options[] = { HELP_OPTION,
					  { form->option, required_argument, NULL, form->letter },
					  { 0 } };
	const char letters[] = { ':', 'h', form->letter, ':', '\0' };
	*value = NULL;
	*status = STATUS_WRONG_CALL;
	for (int found; (found = next_option(argc, argv, letters, options, err)) != OPTIONS_END;) {
		if (found == OPTIONS_WRONG)
			return false;
		if (found == 'h') {
			fputs(form->help, stdout);
			*status = STATUS_OK;
			return false;
		}
		*value = optarg;
	}
	if (expect_operands(argc, argv, form->operand_count, form->operand_names, err) < 0)
		return false;
	if (*value || !form->required_as)
		return true;
	error_set(err, NO_CURE, "%s requires %s", argv[0], form->required_as);
	return false;
}
