/* GdkPixbuf's list of its image loaders. Its own tool asks each loader by running it; here the
 * answers are in a table. */
#include "bundler/install/install.h"

#include "common/base/text.h"
#include "common/base/warnings.h"

#include <string.h>

enum { WRITES = 1, SCALES = 2, IS_THREAD_SAFE = 4 };

struct loader {
	const char *format;
	int flags;
	const char *types, *extensions; /* with spaces between */
	/* Lines of a prefix, a mask and a certainty. In a mask, x is any byte, z a zero, n any
	 * other one, and a star first lets the prefix lie anywhere. */
	const char *signatures;
};

#define STARTS(prefix) MASKED(prefix, "")
#define MASKED(prefix, mask) "\"" prefix "\" \"" mask "\" 100\n"
#define BRAND(brand) MASKED("    ftyp" brand, "xxxx        ")

static const struct loader loaders[] = {
	{ "ani", 0, "application/x-navi-animation", "ani", MASKED("RIFF    ACON", "    xxxx    ") },
	{ "avif", WRITES, "image/avif", "avif", BRAND("avif") BRAND("avis") },
	{ "bmp", WRITES, "image/bmp image/x-bmp image/x-MS-bmp", "bmp", STARTS("BM") },
	{ "gif", 0, "image/gif", "gif", STARTS("GIF8") },
	{ "heif", 0, "image/heif image/heic", "heif heic", BRAND("heic") BRAND("mif1") },
	{ "icns", 0, "image/x-icns", "icns", STARTS("icns") },
	{ "ico", WRITES, "image/x-icon image/x-ico image/x-win-bitmap image/vnd.microsoft.icon",
	  "ico cur", MASKED("  \\001   ", "zz znz") MASKED("  \\002   ", "zz znz") },
	{ "jasper", 0, "image/jp2 image/jpeg2000 image/jpx", "jp2 jpc jpx j2k jpf",
	  MASKED("    jP", "xxxx  ") STARTS("\\377O\\377Q") },
	{ "jpeg", WRITES, "image/jpeg", "jpeg jpe jpg", STARTS("\\377\\330") },
	{ "jxl", WRITES, "image/jxl", "jxl",
	  STARTS("\\377\\n") MASKED("   \\014JXL ", "zzz     ") },
	{ "pcx", 0, "image/x-pcx", "pcx", MASKED("\\n \\001", " x ") },
	{ "png", WRITES, "image/png", "png", STARTS("\\211PNG\\r\\n\\032\\n") },
	{ "pnm", 0,
	  "image/x-portable-anymap image/x-portable-bitmap image/x-portable-graymap "
	  "image/x-portable-pixmap",
	  "pnm pbm pgm ppm",
	  STARTS("P1") STARTS("P2") STARTS("P3") STARTS("P4") STARTS("P5") STARTS("P6") },
	{ "qtif", 0, "image/x-quicktime image/qtif", "qtif qif",
	  MASKED("    idsc", "xxxx    ") MASKED("    idat", "xxxx    ") },
	{ "ras", 0, "image/x-cmu-raster image/x-sun-raster", "ras", STARTS("Y\\246j\\225") },
	{ "svg", SCALES, "image/svg+xml image/svg image/svg+xml-compressed", "svg svgz svg.gz",
	  MASKED(" <svg", "*    ") MASKED(" <!DOCTYPE svg", "*             ") },
	{ "tga", 0, "image/x-tga", "tga targa",
	  MASKED(" \\001\\001", "x  ") MASKED(" \\001\\t", "x  ") MASKED("  \\003", "xz ")
		  MASKED("  \\n", "xz ") MASKED("  \\013", "xz ") "\"  \\002\" \"xz \" 99\n" },
	{ "tiff", WRITES, "image/tiff", "tiff tif", MASKED("MM *", "  z ") MASKED("II* ", "   z") },
	{ "wbmp", 0, "image/vnd.wap.wbmp", "wbmp", "\"  \" \"zz\" 1\n" },
	{ "webp", WRITES, "image/webp", "webp", MASKED("RIFF    WEBP", "    xxxx    ") },
	{ "wmf", 0, "image/x-wmf image/wmf", "wmf apm", STARTS("\\327\\315\\306\\232") },
	{ "xbm", 0, "image/x-xbitmap", "xbm", STARTS("#define ") "\"/*\" \"\" 50\n" },
	{ "xpm", 0, "image/x-xpixmap", "xpm", STARTS("/* XPM */") },
};

/* Most are named libpixbufloader-FORMAT.so, and some io-FORMAT.so or with an underscore. */
static const struct loader *loader_in(const char *file_name)
{
	const char *format = file_name + strcspn(file_name, "-_");
	for (size_t i = 0; *format && i < COUNT(loaders); i++)
		if (text_equal(text_after(format + 1, loaders[i].format) ?: "", ".so"))
			return &loaders[i];
	return NULL;
}

static const char *quote_words(struct pool *pool, const char *text)
{
	cleanup_vector string_list words = { 0 };
	pool_split(pool, text, " ", &words);
	cleanup_free char *joined = string_list_join(&words, "\" \"");
	return pool_format(pool, "\"%s\" \"\"", joined);
}

static int write_cache(struct source *source, const struct source_path *folder, struct error *err)
{
	cleanup(pool_free) struct pool pool = { 0 };
	cleanup_vector source_path_list files = { 0 };
	cleanup_vector string_list entries = { 0 };
	source_glob(folder, "*.so", &files);
	vector_each (file, &files) {
		const struct loader *loader = loader_in((*file)->name);
		if (!loader) {
			warn("unknown-image-loader",
			     cure("if the program needs it, pack from an installed system"),
			     "GTK will not use %s, whose format holdall does not know",
			     (*file)->text);
			continue;
		}
		vector_push(
			&entries,
			pool_format(
				&pool,
				"\"%s\"\n\"%s\" %d \"gdk-pixbuf\" \"%s\" \"LGPL\"\n%s\n%s\n%s\n",
				(*file)->text, loader->format, loader->flags | IS_THREAD_SAFE,
				loader->format, quote_words(&pool, loader->types),
				quote_words(&pool, loader->extensions), loader->signatures));
	}
	cleanup_free char *text = string_list_join(&entries, "");
	return source_write_file(source, pool_format(&pool, "%s.cache", folder->text), text,
				 strlen(text), err);
}

int install_image_loaders(struct source *source, struct error *err)
{
	cleanup_vector source_path_list folders = { 0 };
	source_glob(source_at(source, "/usr"), "lib*/gdk-pixbuf-2.0/*/loaders", &folders);
	source_glob(source_at(source, "/usr"), "lib/*/gdk-pixbuf-2.0/*/loaders", &folders);
	vector_each (folder, &folders)
		if (write_cache(source, *folder, err) < 0)
			return -1;
	return 0;
}
