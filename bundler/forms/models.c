/* Hugging Face's libraries look for a model under the home of whoever runs them. A model that --add
 * takes from such a cache is found only if a variable points to the packed cache. */
#include "bundler/forms/forms.h"

#include "bundler/environments/models.h"
#include "common/base/warnings.h"

/* The first model that an added path is, lies in or holds; or null. */
static const struct source_path *model_of(const struct source_path *real)
{
	cleanup_vector source_path_list models = { 0 };
	source_glob(real, MODEL_FOLDER_START "*", &models);
	source_glob(real, "hub/" MODEL_FOLDER_START "*", &models);
	return model_around(models.count ? source_real(models.items[0]) : real);
}

void models_add_variables(const struct source *source, const struct placement *placement,
			  struct request *plain)
{
	const struct source_path *cache = NULL;
	for (size_t i = 0, count = plain->additions.count; i < count; i++) {
		const struct source_path *real =
			source_real(source_given(source, plain->additions.items[i]));
		const struct source_path *model = source_is_folder(real) ? model_of(real) : NULL;
		if (!model)
			continue;
		/* A snapshot holds only links to the model's other folders. */
		if (real != model && source_under(real, model) && !source_is_at_hand(model))
			vector_push(&plain->additions, model->text);
		if (source_is_file(source_join(real, "token")))
			warn("added-secret",
			     cure("add only %s, or --exclude the file", model->text),
			     "%s/token contains your access token, and is packed with its "
			     "directory",
			     real->text);
		if (cache && cache != model->folder)
			warn("second-model-cache",
			     cure("copy it to %s, and add it from there", cache->text),
			     "%s will not be found by name, because it is in a second model cache",
			     model->text);
		cache = cache ?: model->folder;
	}
	if (!cache)
		return;
	form_set_default(plain, "HF_HUB_CACHE", form_in_tree(placement, cache, &plain->pool));
	/* Else they would ask the hub for a newer version, and try to store it in the bundle. */
	form_set_default(plain, "HF_HUB_OFFLINE", "1");
}
