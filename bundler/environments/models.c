#include "bundler/environments/models.h"

#include "common/base/text.h"

const struct source_path *model_around(const struct source_path *real)
{
	while (real && !text_after(real->name, MODEL_FOLDER_START))
		real = real->folder;
	return real && source_is_folder(source_join(real, "snapshots")) ? real : NULL;
}
