#include "bundler/experiment/outcome.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
	MOST_ROUNDS = 5,
	MOST_BYTES_IN_WORDS = 32 << 20,
	/* Shorter pieces of random bytes would be equal by chance. */
	SHORTEST_PIECE = 8,
	LONGEST_PIECE = 256,
};

static int compare_words(const void *a, const void *b)
{
	uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
	return (first > second) - (first < second);
}

/* The bytes decide where a piece ends, so that an insertion changes only the pieces around it. */
static bool ends_word(uint8_t byte, size_t length, bool is_binary)
{
	if (is_binary)
		return length >= LONGEST_PIECE || (length >= SHORTEST_PIECE && byte % 16 == '\n');
	return byte < 0x80 && !isalnum(byte);
}

static void split_words(struct result *result, const uint8_t *bytes, size_t size)
{
	bool is_binary = memchr(bytes, 0, size);
	size_t start = 0;
	for (size_t i = 0; i <= size; i++) {
		if (i < size && !ends_word(bytes[i], i - start, is_binary))
			continue;
		if (i > start)
			vector_push(&result->words, checksum(bytes + start, i - start));
		start = i + 1;
	}
	if (result->words.count == 0)
		return;
	uint64_t *words = result->words.items;
	qsort(words, result->words.count, sizeof *words, compare_words);
	size_t count = 1;
	for (size_t i = 1; i < result->words.count; i++)
		if (words[i] != words[count - 1])
			words[count++] = words[i];
	result->words.count = count;
}

void outcome_add(struct outcome *outcome, const char *name, struct cursor content, uint64_t size)
{
	struct result *result = pool_new(&outcome->pool, struct result);
	*result = (struct result){ .name = pool_copy(&outcome->pool, name), .size = size };
	pool_adopt(&outcome->pool, &result->words);
	table_put(&outcome->results, result->name, result);
	if (content.left == 0)
		return;
	result->checksum = checksum(content.at, content.left);
	split_words(result, content.at,
		    content.left < MOST_BYTES_IN_WORDS ? content.left : MOST_BYTES_IN_WORDS);
}

void outcome_free(struct outcome *outcome)
{
	table_free(&outcome->results);
	pool_free(&outcome->pool);
}

/* One result in each run of a kind; null where a run lacks it. */
struct series {
	const struct result *results[MOST_ROUNDS];
	size_t count;
	size_t present_count;
};

static struct series series_of(const outcome_list *outcomes, const char *name)
{
	struct series series = { .count = outcomes->count };
	for (size_t i = 0; i < series.count; i++) {
		series.results[i] = table_get(&outcomes->items[i]->results, name);
		series.present_count += series.results[i] != NULL;
	}
	return series;
}

static bool are_equal(const struct result *a, const struct result *b)
{
	if (!a || !b)
		return a == b;
	return a->size == b->size && a->checksum == b->checksum;
}

static size_t count_equal(const struct series *series, const struct result *result)
{
	size_t count = 0;
	for (size_t i = 0; i < series->count; i++)
		count += are_equal(series->results[i], result);
	return count;
}

static size_t count_with_word(const struct series *series, uint64_t word)
{
	size_t count = 0;
	for (size_t i = 0; i < series->count; i++) {
		const struct result *result = series->results[i];
		if (result->words.count && bsearch(&word, result->words.items, result->words.count,
						   sizeof word, compare_words))
			count++;
	}
	return count;
}

/* Whether all of one series have something that the other never has: a word, or far more bytes. */
static bool always_has_more(const struct series *series, const struct series *other)
{
	vector_each (word, &series->results[0]->words)
		if (count_with_word(series, *word) == series->count &&
		    !count_with_word(other, *word))
			return true;
	for (size_t i = 0; i < series->count; i++)
		for (size_t k = 0; k < other->count; k++) {
			uint64_t size = other->results[k]->size;
			if (series->results[i]->size <= size + size / 8)
				return false;
		}
	return true;
}

static bool is_mostly_noise(const struct series *series, const struct result *sample)
{
	size_t steady = 0;
	vector_each (word, &sample->words)
		steady += count_with_word(series, *word) == series->count;
	return steady * 2 < sample->words.count;
}

static enum likeness compare_series(const struct series *a, const struct series *b)
{
	size_t rounds = a->count;
	/* A name that is new in each run leaves nothing to compare the file with. */
	if (rounds > 1 && a->present_count + b->present_count == 1)
		return LIKENESS_OBSCURE;
	for (size_t i = 0; i < rounds; i++)
		if (count_equal(b, a->results[i]))
			return LIKENESS_SAME;
	if (rounds == 1)
		return LIKENESS_UNDECIDED;
	bool is_steady =
		count_equal(a, a->results[0]) == rounds && count_equal(b, b->results[0]) == rounds;
	const struct result *sample = a->results[0];
	if (is_steady || !sample || !b->results[0] ||
	    a->present_count + b->present_count < 2 * rounds)
		return LIKENESS_DIFFERENT;
	if (always_has_more(a, b) || always_has_more(b, a))
		return rounds < MOST_ROUNDS ? LIKENESS_UNDECIDED : LIKENESS_DIFFERENT;
	return is_mostly_noise(a, sample) ? LIKENESS_OBSCURE : LIKENESS_SAME;
}

enum likeness outcomes_compare(const outcome_list *first, const outcome_list *second,
			       const char **culprit)
{
	*culprit = "the exit status";
	if (first->items[0]->status != second->items[0]->status)
		return LIKENESS_DIFFERENT;

	/* A result that the first two runs lack is no steady difference. */
	cleanup_vector VECTOR(const struct result *) results = { 0 };
	table_list(&first->items[0]->results, &results);
	table_list(&second->items[0]->results, &results);
	enum likeness worst = LIKENESS_SAME;
	vector_each (result, &results) {
		struct series a = series_of(first, (*result)->name);
		struct series b = series_of(second, (*result)->name);
		enum likeness likeness = compare_series(&a, &b);
		if (likeness > worst) {
			worst = likeness;
			*culprit = (*result)->name;
		}
	}
	return worst;
}
