/* stat_loop PATH: prints the nanoseconds that a stat of the path takes, in the best of many rounds.
 */
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

enum { ROUNDS = 100, CALLS = 500 };

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
	double best = 1e18;
	for (int round = 0; round < ROUNDS; round++) {
		struct stat status;
		double start = now();
		for (int i = 0; i < CALLS; i++)
			if (stat(argv[argc - 1], &status) < 0)
				return 1;
		double each = (now() - start) / CALLS;
		if (each < best)
			best = each;
	}
	return printf("%.1f\n", best) < 0;
}
