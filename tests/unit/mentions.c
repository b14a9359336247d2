#include "tests/support/unit.h"

#include "bundler/mentions/mentions.h"
#include "common/base/text.h"

#include <string.h>

/* Collects the mentions of one kind and at least one form, with a space before each. */
struct collector {
	enum mention_kind kind;
	enum mention_form least;
	char text[1024];
};

static struct collector found;

static void collect(void *context, enum mention_kind kind, enum mention_form form, const char *text)
{
	size_t length = strlen(found.text);
	if (kind == found.kind && form >= found.least)
		snprintf(found.text + length, sizeof found.text - length, " %s", text);
}

static const struct mention_sink sink = { .add = collect };

static struct cursor start(enum mention_kind kind, enum mention_form least, const char *text,
			   size_t size)
{
	found = (struct collector){ .kind = kind, .least = least };
	return (struct cursor){ .at = (const uint8_t *)text, .left = size };
}

static bool runs(const char *script, const char *commands)
{
	mentions_in_shell_script(start(MENTION_NAME, FORM_COMMAND, script, strlen(script)), &sink);
	return text_equal(found.text, commands);
}

static bool imports(const char *interpreter, const char *script, const char *modules)
{
	mentions_of_modules(start(MENTION_MODULE, FORM_WORD, script, strlen(script)), interpreter,
			    &sink);
	return text_equal(found.text, modules);
}

TEST(strings_give_paths_up_to_a_placeholder)
{
	static const char bytes[] =
		"/etc/magic:/usr/share/magic\0\1/usr/lib/app/lib%s.so\0/no/end\1";
	mentions_in_strings(start(MENTION_PATH, FORM_WORD, bytes, sizeof bytes - 1), &sink);
	CHECK(text_equal(found.text, " /etc/magic /usr/share/magic /usr/lib/app/"));
}

TEST(strings_give_libraries)
{
	static const char bytes[] = "libz.so.1\0cannot load libm.so.%d\0x.socket\0.so\0";
	mentions_in_strings(start(MENTION_LIBRARY, FORM_WORD, bytes, sizeof bytes), &sink);
	CHECK(text_equal(found.text, " libz.so.1 libm.so."));
}

TEST(only_a_name_with_an_option_is_a_command_line)
{
	static const char bytes[] = "gzip -d\0open %s: failed\0sort - or not\0tar\0";
	mentions_in_strings(start(MENTION_NAME, FORM_COMMAND, bytes, sizeof bytes), &sink);
	CHECK(text_equal(found.text, " gzip"));
}

TEST(text_gives_what_a_call_starts)
{
	const char *text = "# run(['no'])\nsubprocess.run([\"git\", \"log\"]); open('file')";
	mentions_in_text(start(MENTION_NAME, FORM_COMMAND, text, strlen(text)), &sink);
	CHECK(text_equal(found.text, " git"));
}

TEST(commands_stand_after_operators_and_keywords)
{
	CHECK(runs("a x | b && c; if d; then X=1 e -f; fi 2>&1 >file &\n(g)", " a b c d e fi g"));
	CHECK(runs("exec timeout -k 1 5 curl url\n${PAGER:-less} x\n\"$here/helper\"",
		   " timeout curl less helper"));
}

TEST(commands_stand_in_substitutions)
{
	CHECK(runs("x=\"a $(b \"$(c)\") `d`\"; echo '$(no)'", " b c d"));
}

TEST(comments_patterns_and_documents_hold_no_commands)
{
	CHECK(runs("a # b\ncase $1 in\ninstall|make) c ;;\nesac", " a case c esac"));
	CHECK(runs("cat <<-'END'\n\tfile this\n\tEND\nsed x \\\n grep", " cat sed"));
}

TEST(only_an_unquoted_parenthesis_ends_a_pattern)
{
	CHECK(runs("echo \"1) start\"\ngzip -V", " gzip"));
	CHECK(runs("a '1) start'\nb 2\\)\nc # 3) it's\nd", " a b c d"));
	CHECK(runs("case $1 in\n\"a)\"|'(b'|\\)) c ;;\nesac", " case c esac"));
}

TEST(each_language_has_its_imports)
{
	CHECK(imports("python3", "import a.b as c, d # , e\n  from f.g import h\nfrom here on",
		      " a d f"));
	CHECK(imports("perl", "use JSON::PP qw(x);\nrequire Carp;", " JSON/PP Carp"));
	CHECK(imports("node", "const a = require('./a');\nimport b from \"b\"", " ./a b"));
	CHECK(imports("tclsh", "import a", ""));
}
