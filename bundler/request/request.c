#include "bundler/request/request.h"

#include "bundler/request/typing.h"

void request_init(struct request *request)
{
	*request = (struct request){ 0 };
	string_list *lists[] = {
		&request->sources,	   &request->additions,	      &request->maps,
		&request->exclusions,	   &request->library_folders, &request->arguments,
		&request->variables,	   &request->host_libraries,  &request->entries,
		&request->trace_arguments, &request->grants,	      &request->writable_paths,
		&request->rules,	   &request->packages
	};
	pool_adopt(&request->pool, &request->recipe_lines);
	for (size_t i = 0; i < COUNT(lists); i++)
		pool_adopt(&request->pool, lists[i]);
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
