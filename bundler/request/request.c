#include "bundler/request/request.h"

#include "bundler/request/typing.h"
#include "common/base/path.h"
#include "common/base/text.h"

static const size_t list_offsets[] = {
	offsetof(struct request, sources),	   offsetof(struct request, mirrors),
	offsetof(struct request, keyrings),	   offsetof(struct request, default_arguments),
	offsetof(struct request, additions),	   offsetof(struct request, maps),
	offsetof(struct request, exclusions),	   offsetof(struct request, library_folders),
	offsetof(struct request, arguments),	   offsetof(struct request, variables),
	offsetof(struct request, host_libraries),  offsetof(struct request, entries),
	offsetof(struct request, trace_arguments), offsetof(struct request, grants),
	offsetof(struct request, writable_paths),  offsetof(struct request, rules),
	offsetof(struct request, packages),
};

static string_list *list_at(const struct request *request, size_t index)
{
	return (string_list *)((char *)request + list_offsets[index]);
}

static void start_empty_lists(struct request *request)
{
	request->pool = (struct pool){ 0 };
	request->recipe_lines = (recipe_line_list){ 0 };
	pool_adopt(&request->pool, &request->recipe_lines);
	for (size_t i = 0; i < COUNT(list_offsets); i++) {
		*list_at(request, i) = (string_list){ 0 };
		pool_adopt(&request->pool, list_at(request, i));
	}
}

void request_init(struct request *request)
{
	*request = (struct request){ 0 };
	start_empty_lists(request);
}

void request_copy(const struct request *request, struct request *copy)
{
	*copy = *request;
	start_empty_lists(copy);
	vector_each (line, &request->recipe_lines)
		vector_push(&copy->recipe_lines, *line);
	for (size_t i = 0; i < COUNT(list_offsets); i++)
		vector_each (item, list_at(request, i))
			vector_push(list_at(copy, i), *item);
}

const char *request_name(const struct request *request)
{
	return request->name ?: path_name(request->program);
}

void request_free(struct request *request)
{
	pool_free(&request->pool);
}

const struct recipe_line *request_find_line(const struct request *request, const char *value)
{
	vector_each (line, &request->recipe_lines)
		if (line->value == value)
			return line;
	return NULL;
}

int request_blame(const struct request *request, const char *value, struct error *err)
{
	const struct recipe_line *line = request_find_line(request, value);
	if (!line)
		return -1;
	typing_explain(typing_mistake_in(line->typed), err);
	return fail_in(err, "%s", line->place);
}

bool request_sets_variable(const struct request *request, const char *name)
{
	vector_each (variable, &request->variables) {
		const char *after = text_after(*variable, name);
		if (after && *after == '=')
			return true;
	}
	return false;
}
