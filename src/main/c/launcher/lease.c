/*
 * Where attempts follow each other in one allocation, a workload must not outlive its own, even on a
 * node that Slurm cannot reach. So the lifeline times out, rank 0 reads the attempt's record, and a
 * supervisor that loses either kills its workload within the lease.
 */
#include "launcher.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

static int seconds;
static const char *record;
static long long next_read = NEVER;

void lease_start(int length, const char *path) {
  seconds = length;
  record = path;
  if (*path) next_read = now_ms() + seconds * 1000 / 3;
}

/* The kernel sends and answers the probes, so a job that Slurm has paused keeps its lease. */
void lease_connection(int fd) {
  if (!seconds) return;
  setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
  setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){seconds / 3}, sizeof(int));
  setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){seconds / 6}, sizeof(int));
  setsockopt(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, &(int){seconds * 1000 * 4 / 5}, sizeof(int));
}

enum news lease_step(void) {
  if (now_ms() < next_read) return NO_NEWS;
  next_read = now_ms() + seconds * 1000 / 3;
  char text[4096] = "\n";
  int fd = open(record, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0) return NO_NEWS;
  bool over = read(fd, text + 1, sizeof text - 2) > 0 &&
              (strstr(text, "\nsurveying=") || strstr(text, "\nsuperseded="));
  close(fd);
  return over ? LOST : NO_NEWS;
}

long long lease_due(void) { return next_read; }
