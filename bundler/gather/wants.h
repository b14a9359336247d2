/* What a gatherer gives back: the files that it wants, and what it has found out. */
#pragma once

#include "bundler/mentions/mentions.h"
#include "bundler/packages/packages.h"
#include "bundler/resolve/process.h"
#include "bundler/trace/verdict.h"
#include "common/format/launch.h"
#include "common/format/manifest.h"

/* Why a file is in the bundle. */
struct file_reason {
	enum reason_kind kind;
	const char *text;
	const struct source_path *parent; /* the real path of the file that brought it, or null */
};

/* How much a file is needed decides what happens if it, or what it needs, cannot be had. */
enum need {
	NEED_COMMAND, /* the bundle starts it: any problem is an error */
	NEED_REQUESTED, /* the user named it: likewise, unless it is for another machine */
	NEED_EXPECTED, /* like that, but it may be excluded or turn out to be a driver */
	NEED_OPTIONAL, /* nobody asked for it: it may be left out, and needs may stay unmet */
	NEED_LOADED, /* the loader has found it, and what it needs */
};

/* Whether the bundle's copy is also served under the file's original path. */
enum reach {
	REACH_NONE,
	REACH_ALWAYS,
	REACH_IF_HOST_LACKS,
	/* A program or library: it is run from the bundle, but reading it shows the host's. */
	REACH_TO_RUN,
};

/* How close to the program a file or a package is. The closer, the more comes with it. */
enum role {
	ROLE_NONE, /* nothing comes with it */
	ROLE_LIBRARY, /* many programs use it, each for a part of what it can do */
	ROLE_HELPER, /* the program runs it, or has it as a module or a plug-in */
	ROLE_APPLICATION, /* it is the program, or was made with it */
};

struct want {
	const struct source_path *path; /* a file, or a folder with all that is in it */
	const char *soname; /* instead of a path: a library that the loader is to find */
	const struct process
		*process; /* whose kind of machine a soname is for; null for the main one */
	const struct file_reason *reason;
	enum need need;
	enum reach reach;
	enum role role;
	bool is_alone; /* a folder without what is in it */
	/* Instead of a reach: it is served with its folder if that is the program's own. */
	bool is_served_later;
	bool by_name; /* the program may ask for this library by its bare name */
	bool is_program_name; /* a program is started by this path, which rules may depend on */
	const string_list *skip; /* patterns to leave out; may be null */
	const char *requested_as; /* the request's value, to blame for an error; may be null */
};
typedef VECTOR(struct want) want_list;

/* One way to start the bundle. */
struct gathered_command {
	const char *name;
	const struct source_path *path; /* as the user named it */
	const struct source_path *program; /* the same, or the interpreter of a script */
	const struct source_path *final_program; /* see script_final_program */
	uint32_t machine;
	const string_list *arguments; /* templates */
};

struct loaded_object {
	const struct process *process;
	const struct object *object;
};

struct driver_use {
	const struct process *process;
	uint32_t kinds;
};

/* A packed file with a role. */
struct part {
	const struct source_path *place;
	const struct installed_package *package; /* or null */
	enum role role;
};

/* A package with a role. */
struct member {
	const struct installed_package *package;
	enum role role;
	bool is_whole; /* all its programs and libraries are wanted too */
	const struct file_reason *reason;
};

/* What kind of file a mention stands in. */
enum holder_kind { HOLDER_COMPILED, HOLDER_SHELL_SCRIPT, HOLDER_SETTING, HOLDER_TEXT, HOLDER_LINK };

/* A part names another file. */
struct mention {
	struct part holder;
	enum holder_kind holder_kind;
	enum mention_kind kind;
	enum mention_form form;
	const char *text;
	/* What it means. Null for a library, a module, or an absolute path that does not exist. */
	const struct source_path *path;
};

enum omission_kind {
	OMITTED_PACKAGE, /* it is optional, and large */
	OMITTED_PROGRAM, /* the evidence is weak */
	OMITTED_PATH, /* it may be the user's own, or it is large */
	OMITTED_PRIVATE, /* it may be a secret */
	OMITTED_SETTING, /* it was changed on this machine */
	OMITTED_COMPILER, /* it is large, and nothing shows that the program compiles */
};

/* Something that was seen and left out. */
struct omission {
	enum omission_kind kind;
	const struct source_path *path; /* null for a package */
	const struct installed_package *package;
	const struct source_path *holder; /* what names the path; may be null */
	const char *user; /* what runs a compiler */
};

/* Something for the link stage to do, which takes no further file. */
enum directive_kind {
	DIRECTIVE_SERVE, /* `path`, with `reach`, if it is packed */
	DIRECTIVE_SERVE_AS, /* the packed `path` under the other path `text` */
	DIRECTIVE_HIDE, /* the host's folder `path`, or else `text` under the caller's home */
	DIRECTIVE_SETTING, /* the redirect library's setting `text` for `machine` is `path`, or just
			      on */
	DIRECTIVE_CERTIFICATES, /* name the host's store in the variable `text`, or else redirect to
				   it */
	DIRECTIVE_PREFER_HOST, /* serve the packed `path` from the first of `words` that the host
				  has */
	DIRECTIVE_PROGRAM_NAME, /* the bundle's programs can start `path` by the name `text` */
	DIRECTIVE_LINK_ADDED_LIBRARIES, /* into the folder `path`, for `reason` */
	DIRECTIVE_MAKE_FILE, /* with `text` at `path`, for `reason`, unless that is packed */
	DIRECTIVE_ARGUMENTS, /* the command that starts `path` gets `words`, unless it has some */
};

struct directive {
	enum directive_kind kind;
	const struct source_path *path;
	const char *text;
	string_list words;
	enum reach reach;
	uint32_t machine;
	const struct file_reason *reason;
};

/* These lists only grow, so a gatherer can remember how far it has read. */
struct facts {
	VECTOR(struct gathered_command) commands; /* the main one first */
	VECTOR(struct process *) processes; /* one for each program, the main one first */
	VECTOR(struct loaded_object) objects; /* of all processes */
	source_path_list traced; /* the parts of the program that a traced run used */
	VECTOR(struct judged_file) traced_others; /* what else it read */
	source_path_list added_libraries; /* that --add named, or that lie right in such a folder */
	VECTOR(uint32_t) drivers_left_out; /* the kinds of driver that were met and not packed */
	VECTOR(struct driver_use) driver_uses;
	cuda_file_list cuda_files;
	VECTOR(struct directive) directives;
	VECTOR(struct member) members; /* a package comes again each time that its role rises */
	VECTOR(struct mention) mentions;
	VECTOR(struct omission) omissions;
	/* Prefixes, environments, and a folder that was given as the program. */
	source_path_list vendor_folders;
	source_path_list environments; /* that are packed whole */
	source_path_list left_out; /* not to be taken with a folder or a package */
};

struct wants {
	want_list files;
	struct facts facts;
	struct pool *pool; /* for all that must last as long as the gathering */
};

NEVER_NULL PRINTF(4) const
	struct file_reason *wants_reason(struct wants *wants, enum reason_kind kind,
					 const struct source_path *parent, const char *format, ...);

/* Moves the facts of `from` to the end of `to`; returns how many that were. */
size_t facts_move(struct facts *to, struct facts *from);
void facts_free(struct facts *facts);
