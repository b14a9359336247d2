#include "runtime/signature/signature.h"

#include "common/base/child.h"
#include "common/base/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#define FRESH_COPY "get a fresh copy from its author"

enum { PIECE_SIZE = 256 << 10 };

/* One run of ssh-keygen. */
struct run {
	const struct bundle *bundle; /* whose signed bytes are its input; or null */
	byte_buffer output; /* ends with a zero once it has run */
	char *complaints;
};

static void run_free(struct run *run)
{
	free(run->output.items);
	free(run->complaints);
}

static void keep_line(void *context, char *line)
{
	struct run *run = context;
	byte_buffer_append(&run->output, line, strlen(line));
	vector_push(&run->output, '\n');
}

/* The mark says where the trailer lies, so it is signed too. */
static int write_signed_bytes(void *context, FILE *input)
{
	const struct bundle *bundle = ((struct run *)context)->bundle;
	uint64_t total = bundle_unsigned_size(bundle);
	cleanup_free uint8_t *piece = xmalloc(PIECE_SIZE);
	for (uint64_t at = 0; at < total && !ferror(input); at += PIECE_SIZE) {
		size_t size = MIN(PIECE_SIZE, total - at);
		if (read_exactly(bundle->fd, piece, size, at) < 0)
			return -1;
		fwrite(piece, 1, size, input);
	}
	struct signature_block block;
	signature_block_make("", &block);
	fwrite(block.header, 1, sizeof block.header, input);
	fwrite(block.mark, 1, sizeof block.mark, input);
	return 0;
}

/* Returns its exit status, or -1 if it could not do its work. */
static int run_keygen(struct run *run, const char *const *arguments, struct error *err)
{
	/* Its input is the bundle, so it would not think of the terminal to ask for a passphrase.
	 */
	static const char *const on_terminal[] = { "SSH_ASKPASS_REQUIRE=never", NULL };
	bool asks_on_terminal = isatty(STDIN_FILENO) && !getenv("SSH_ASKPASS_REQUIRE");
	const struct child child = { .arguments = arguments,
				     .variables = asks_on_terminal ? on_terminal : NULL,
				     .feed = run->bundle ? write_signed_bytes : NULL,
				     .visit = keep_line,
				     .context = run };
	int status = child_run(&child, &run->complaints);
	if (status < 0 && errno == ENOENT)
		return fail(err, cure("install OpenSSH's client, version 8.2 or later"),
			    "signatures require ssh-keygen, which is not on PATH");
	if (status < 0)
		return fail_errno(err, NO_CURE, "cannot pass the bundle to ssh-keygen");
	vector_push(&run->output, 0);
	if (strstr(run->complaints, "usage: "))
		return fail(err, cure("install OpenSSH's client, version 8.2 or later"),
			    "this host's ssh-keygen is too old for signatures");
	return status;
}

static const char *first_complaint(const struct run *run)
{
	run->complaints[strcspn(run->complaints, "\r\n")] = '\0';
	return *run->complaints ? run->complaints : "it gives no reason";
}

int signature_make(const struct bundle *bundle, const char *key, struct signature_block *block,
		   struct error *err)
{
	const char *const arguments[] = { "ssh-keygen",	       "-q", "-Y", "sign", "-n",
					  SIGNATURE_NAMESPACE, "-f", key,  NULL };
	cleanup(run_free) struct run run = { .bundle = bundle };
	int status = run_keygen(&run, arguments, err);
	if (status < 0)
		return -1;
	if (status != 0)
		return fail(err,
			    cure("specify a private key, or a public key whose private key is in "
				 "ssh-agent"),
			    "ssh-keygen cannot sign with %s: %s", key, first_complaint(&run));
	const char *text = (const char *)run.output.items;
	if (strlen(text) > SIGNATURE_MAX_LENGTH)
		return fail(err, cure("use a shorter key or certificate"),
			    "a signature with %s is longer than the %d bytes that a bundle "
			    "reserves for it",
			    key, SIGNATURE_MAX_LENGTH);
	signature_block_make(text, block);
	return 0;
}

/* A file in memory that ssh-keygen inherits. */
struct passed_file {
	int fd;
	struct short_text path;
};
#define NO_PASSED_FILE ((struct passed_file){ .fd = -1 })

static void passed_file_close(struct passed_file *file)
{
	close_indirect(&file->fd);
}

static int pass_text(struct passed_file *file, const char *text, struct error *err)
{
	file->fd = memfd_create("for ssh-keygen", 0);
	if (file->fd < 0 || write_exactly(file->fd, text, strlen(text), 0) < 0)
		return fail_errno(err, NO_CURE, "cannot pass a file to ssh-keygen");
	snprintf(file->path.text, sizeof file->path.text, "/proc/self/fd/%d", file->fd);
	return 0;
}

static int pass_signature(struct passed_file *file, const struct bundle *bundle, struct error *err)
{
	if (!bundle->signature_size)
		return fail(err, cure("get a signed copy from its author"), "it is not signed");
	struct signature_block block;
	if (signature_block_read(bundle, &block, err) < 0)
		return -1;
	return pass_text(file, block.text, err);
}

/* It is read once, since it may be a pipe and ssh-keygen runs twice. */
static int pass_signers(struct passed_file *file, const char *signers, struct error *err)
{
	FILE *stream = fopen(signers, "re");
	cleanup_free char *text = NULL;
	ssize_t length = stream ? getdelim(&text, &(size_t){ 0 }, '\0', stream) : -1;
	int cause = errno;
	bool is_unreadable = !stream || ferror(stream);
	if (stream)
		fclose(stream);
	if (is_unreadable) {
		error_set_errno(err, cause, cure("specify an allowed-signers file"),
				"cannot read %s", signers);
		return -1;
	}
	const char *lines = length > 0 ? text : "";
	if (text_after(lines, "ssh-") || text_after(lines, "ecdsa-") || text_after(lines, "sk-") ||
	    text_after(lines, "-----BEGIN"))
		return fail(
			err,
			cure("create one with a line that has a name, a space and the public key"),
			"%s is a key, not an allowed-signers file", signers);
	return pass_text(file, text_without_bom(lines), err);
}

int signature_check_key(const struct bundle *bundle, struct short_text *fingerprint,
			struct error *err)
{
	cleanup(passed_file_close) struct passed_file signature = NO_PASSED_FILE;
	if (pass_signature(&signature, bundle, err) < 0)
		return -1;
	const char *const arguments[] = { "ssh-keygen",	       "-Y", "check-novalidate",  "-n",
					  SIGNATURE_NAMESPACE, "-s", signature.path.text, NULL };
	cleanup(run_free) struct run run = { .bundle = bundle };
	int status = run_keygen(&run, arguments, err);
	if (status < 0)
		return -1;
	const char *found = strstr((const char *)run.output.items, "SHA256:");
	if (status != 0 || !found)
		return fail(err, cure(FRESH_COPY), "it has changed since it was signed");
	snprintf(fingerprint->text, sizeof fingerprint->text, "%.*s", (int)strcspn(found, " \n"),
		 found);
	return 0;
}

/* Says why no signer of the list fits. */
static void explain_refusal(const struct bundle *bundle, const char *signers, struct error *err)
{
	struct short_text fingerprint;
	if (signature_check_key(bundle, &fingerprint, err) == 0)
		error_set(err,
			  cure("if you know that the key is the author's, add it to that file"),
			  "it is signed by the key %s, which %s does not allow to sign bundles now",
			  fingerprint.text, signers);
}

char *signature_check_signer(const struct bundle *bundle, const char *signers, struct error *err)
{
	cleanup(passed_file_close) struct passed_file allowed = NO_PASSED_FILE,
						      signature = NO_PASSED_FILE;
	if (pass_signers(&allowed, signers, err) < 0 || pass_signature(&signature, bundle, err) < 0)
		return NULL;
	const char *const finding[] = { "ssh-keygen",	   "-Y", "find-principals",   "-f",
					allowed.path.text, "-s", signature.path.text, NULL };
	cleanup(run_free) struct run names = { 0 };
	int status = run_keygen(&names, finding, err);
	if (status < 0)
		return NULL;
	for (char *rest = (char *)names.output.items; status == 0 && *rest;) {
		const char *name = strsep(&rest, "\n");
		const char *const verifying[] = {
			"ssh-keygen",	   "-Y", "verify", "-n", SIGNATURE_NAMESPACE, "-f",
			allowed.path.text, "-I", name,	   "-s", signature.path.text, NULL
		};
		cleanup(run_free) struct run run = { .bundle = bundle };
		int verdict = run_keygen(&run, verifying, err);
		if (verdict <= 0)
			return verdict == 0 ? xstrdup(name) : NULL;
	}
	explain_refusal(bundle, signers, err);
	return NULL;
}
