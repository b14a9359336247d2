#include "bundler/gather/gatherers/jit_tools.h"

#include "common/base/text.h"
#include "common/base/warnings.h"

#include <fnmatch.h>
#include <string.h>

#define TOOLKIT "/usr/local/cuda"
#define LIBDEVICE "/nvvm/libdevice"

bool jit_is_own_script(const struct gathering *so_far, const struct part *part)
{
	if (part->package || strstr(part->place->text, "-packages/") ||
	    resolver_elf(so_far->resolver, part->place))
		return false;
	return part->role == ROLE_APPLICATION || text_ends_with(part->place->name, ".py");
}

/* The site-packages or dist-packages that holds a module, or null. */
static const struct source_path *site_of(const struct source_path *module)
{
	while (module && !text_ends_with(module->name, "-packages"))
		module = module->folder;
	return module;
}

const struct source_path *jit_find_program(const struct gathering *so_far,
					   const struct source_path *module, const char *name)
{
	/* The environment's own comes first: from one of NVIDIA's wheels, or from conda. PATH comes
	 * last, since it often starts with a wrapper such as ccache. */
	cleanup_vector source_path_list folders = { 0 };
	const struct source_path *site = site_of(module);
	if (site) {
		source_glob(site, "nvidia/*/bin", &folders);
		vector_push(&folders, source_real(source_join(site, "../../../bin")));
	}
	vector_push(&folders, source_at(so_far->source, "/usr/bin"));
	vector_push(&folders, source_at(so_far->source, TOOLKIT "/bin"));
	vector_each (folder, &folders)
		if (*folder && source_is_file(source_join(*folder, name)))
			return source_join(*folder, name);
	return source_find_program(so_far->source, name);
}

void jit_want_program(const struct jit_tools *tools, const struct source_path *program)
{
	/* gcc's parts come by its package. The others stand alone. */
	bool is_gcc = text_equal(program->name, "gcc") || text_equal(program->name, "g++");
	vector_push(&tools->wants->files, (struct want){ .path = program,
							 .reason = tools->reason,
							 .need = NEED_OPTIONAL,
							 .reach = REACH_TO_RUN,
							 .role = is_gcc ? ROLE_HELPER : ROLE_NONE,
							 .is_program_name = true });
	vector_push(&tools->wants->facts.directives,
		    (struct directive){ .kind = DIRECTIVE_PROGRAM_NAME,
					.path = program,
					.text = program->name });
}

static void want_folder(const struct jit_tools *tools, const struct source_path *folder)
{
	vector_push(&tools->wants->files, (struct want){ .path = folder,
							 .reason = tools->reason,
							 .need = NEED_OPTIONAL,
							 .reach = REACH_ALWAYS });
}

/* The headers of PREFIX/lib/python3.12 lie in PREFIX/include/python3.12. Debian keeps one of them
 * in a folder for the machine. */
static void want_headers_of(const struct jit_tools *tools, const struct source_path *library)
{
	const struct source_path *include = source_join(library->folder->folder, "include");
	const struct source_path *folder = source_join(include, library->name);
	if (!source_is_file(source_join(folder, "Python.h"))) {
		warn("left-out-path", cure("install Python's headers (python3-dev) and pack again"),
		     "%s compiles code with %s/Python.h, which is missing", tools->user,
		     folder->text);
		return;
	}
	cleanup_vector source_path_list folders = { 0 };
	vector_push(&folders, folder);
	cleanup_free char *for_machine = xformat("*-linux-*/%s", library->name);
	source_glob(include, for_machine, &folders);
	vector_each (each, &folders)
		want_folder(tools, *each);
}

void jit_want_headers(const struct jit_tools *tools, const struct source_path *compiler)
{
	const struct gathering *so_far = tools->so_far;
	vector_each (file, &so_far->files)
		if (fnmatch("*/python3.*/os.py", (*file)->place->text, 0) == 0 &&
		    text_after((*file)->place->folder->name, "python3."))
			want_headers_of(tools, (*file)->place->folder);

	/* Debian's gcc only recommends the libc's headers. conda's has its own. */
	if (!source_under(compiler, source_at(so_far->source, "/usr")))
		return;
	const struct source_path *header =
		source_real(source_at(so_far->source, "/usr/include/stdio.h"));
	if (header)
		vector_push(&tools->wants->files, (struct want){ .path = header,
								 .reason = tools->reason,
								 .need = NEED_OPTIONAL,
								 .role = ROLE_HELPER });
}

void jit_want_libdevice(const struct jit_tools *tools, const struct source_path *ptxas)
{
	const struct source *source = tools->so_far->source;
	const struct source_path *places[] = {
		source_join(source_real(ptxas)->folder, ".." LIBDEVICE),
		source_at(source, TOOLKIT LIBDEVICE),
		source_at(source, "/usr/lib/cuda" LIBDEVICE), /* Debian's */
	};
	for (size_t i = 0; i < COUNT(places); i++) {
		if (!source_is_folder(places[i]))
			continue;
		want_folder(tools, source_real(places[i]));
		/* XLA looks there whatever the variables say. */
		vector_push(&tools->wants->facts.directives,
			    (struct directive){ .kind = DIRECTIVE_SERVE_AS,
						.path = places[i],
						.text = TOOLKIT LIBDEVICE,
						.reach = REACH_ALWAYS });
		return;
	}
}

/* Reading a packed library by its path gives the host's copy. A module that was linked against a
 * newer libc of the host's would then ask for symbol versions that the bundle's lacks. */
void jit_serve_to_linker(const struct gathering *so_far, const struct mention *mention,
			 struct wants *wants)
{
	/* A mount would also give the bundle's libc to the host's programs. */
	if (so_far->request->paths == PATHS_MOUNT)
		return;
	if (mention->path && mention->holder_kind == HOLDER_TEXT &&
	    text_ends_with(mention->holder.place->name, ".so") && source_is_file(mention->path))
		vector_push(&wants->facts.directives, (struct directive){ .kind = DIRECTIVE_SERVE,
									  .path = mention->path,
									  .reach = REACH_ALWAYS });
}
