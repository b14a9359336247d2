/* call_loop tcp|local|stat PATH: prints the nanoseconds that a connect or a stat takes, in the best
 * of many rounds. PATH is where the local socket or the file is made. */
#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 20, CALLS = 100 };

struct server {
	union {
		struct sockaddr any;
		struct sockaddr_in internet;
		struct sockaddr_un local;
	};
	socklen_t size;
	int fd;
};

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int must(int result, const char *what)
{
	if (result < 0) {
		perror(what);
		exit(EXIT_FAILURE);
	}
	return result;
}

/* With no path, it listens on the loopback. */
static struct server start_server(const char *path)
{
	struct server server = { .internet = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } },
				 .size = sizeof server.internet };
	if (path) {
		server.local = (struct sockaddr_un){ .sun_family = AF_UNIX };
		snprintf(server.local.sun_path, sizeof server.local.sun_path, "%s", path);
		server.size = sizeof server.local;
	}
	server.fd = must(socket(server.any.sa_family, SOCK_STREAM, 0), "socket");
	must(bind(server.fd, &server.any, server.size), "bind");
	must(listen(server.fd, 1), "listen");
	if (!path)
		must(getsockname(server.fd, &server.any, &server.size), "getsockname");
	return server;
}

static double time_connect(const struct server *server)
{
	int client = must(socket(server->any.sa_family, SOCK_STREAM, 0), "socket");
	double start = now();
	must(connect(client, &server->any, server->size), "connect");
	double taken = now() - start;
	close(must(accept(server->fd, NULL, NULL), "accept"));
	close(client);
	return taken;
}

static double time_stat(const char *path)
{
	struct stat status;
	double start = now();
	must(stat(path, &status), "stat");
	return now() - start;
}

int main(int argc, char **argv)
{
	const char *path = argv[2];
	int is_stat = strcmp(argv[1], "stat") == 0;
	struct server server = { 0 };
	if (is_stat)
		close(must(creat(path, 0600), "creat"));
	else
		server = start_server(strcmp(argv[1], "local") == 0 ? path : NULL);
	double best = 1e18;
	for (int round = 0; round < ROUNDS; round++) {
		double sum = 0;
		for (int i = 0; i < CALLS; i++)
			sum += is_stat ? time_stat(path) : time_connect(&server);
		if (sum < best)
			best = sum;
	}
	unlink(path);
	return printf("%.0f\n", best / CALLS) < 0;
}
