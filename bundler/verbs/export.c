#include "bundler/verbs/verb.h"

#include "bundler/write/oci.h"
#include "common/base/files.h"

#include <stdio.h>

static const char help[] =
	"Usage: holdall export BUNDLE -o FILE\n\n"
	"Writes the bundle as an OCI image archive, for a container runtime. The files in the\n"
	"image are already unpacked.\n\n"
	"  -o, --output FILE   write the image to FILE\n\n"
	"Example:\n"
	"  holdall export jq.holdall -o jq.tar && apptainer run oci-archive:jq.tar -n '6 * 7'\n";

static int export(const char *path, const char *image, struct error *err)
{
	cleanup(bundle_close) struct bundle bundle = BUNDLE_CLOSED;
	if (bundle_open(path, &bundle, err) < 0 || bundle_require_payload(&bundle, err) < 0)
		return fail_in(err, "%s", path);
	if (is_file_at(bundle.fd, image))
		return fail(err, cure("choose another name with -o"),
			    "%s: the output would overwrite the bundle itself", image);
	cleanup(output_close) struct output output;
	if (output_open(&output, image, ELSEWHERE_WITH_OPTION, err) < 0)
		return -1;
	if (oci_write(&bundle, &output, err) < 0)
		return fail_in(err, "%s", path);
	return output_commit(&output, err);
}

static int run(int argc, char **argv, struct error *err)
{
	static const struct call_form form = { .help = help,
					       .operand_count = 1,
					       .operand_names = "BUNDLE",
					       .option = "output",
					       .letter = 'o',
					       .required_as = "-o FILE" };
	const char *image;
	int status;
	if (!read_call(argc, argv, &form, &image, &status, err))
		return status;
	return export(argv[optind], image, err) < 0 ? STATUS_FAILED : STATUS_OK;
}

const struct verb verb_export = {
	.name = "export",
	.summary = "write a bundle as an OCI container image",
	.run = run,
};
