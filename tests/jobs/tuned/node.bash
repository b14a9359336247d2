# Node.js hashes, compresses, and formats a number for a locale.
packages=(nodejs)
programs=(node)
expected='1.234,5'

job() {
	cat >tour.mjs <<-'END'
		import { createHash } from "node:crypto";
		import { gunzipSync, gzipSync } from "node:zlib";
		const text = gunzipSync(gzipSync(new Intl.NumberFormat("de").format(1234.5))).toString();
		console.log(text, createHash("sha256").update(text).digest("hex"));
	END
	run node tour.mjs
}
