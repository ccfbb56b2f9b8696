/*
 * A workload must not outlive its attempt, even on a node that Slurm cannot reach. So its supervisor
 * reads the attempt's record, and kills it within the lease once that says the attempt is over. Where
 * the next attempt may start in place, the lifeline times out too.
 */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

static int seconds;
static const char *record;
static bool by_network;
static long long next_read = NEVER;

/*
 * To spare the file system, one supervisor of each node reads for all: the one that holds a local
 * socket. The others stay connected to it, and read for themselves once it is gone.
 */
static struct sockaddr_un reader = {.sun_family = AF_UNIX};
static int to_reader = -1;
static bool is_reader;

static void find_reader(void) {
  int fd = private_fd(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0));
  struct ucred peer;
  is_reader = bind(fd, (struct sockaddr *)&reader, sizeof reader) == 0 && listen(fd, SOMAXCONN) == 0;
  if (is_reader) return;
  if (connect(fd, (struct sockaddr *)&reader, sizeof reader) == 0 &&
      getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
      peer.uid == getuid())
    to_reader = fd;
  else
    close(fd);
}

static bool another_reads(void) {
  if (to_reader >= 0 && recv(to_reader, &(char){0}, 1, 0) < 0 && errno == EAGAIN) return true;
  if (to_reader >= 0) close(to_reader);
  to_reader = -1;
  if (!is_reader) find_reader();
  return false;
}

void lease_start(int length, const char *path, const char *name, bool network) {
  seconds = length;
  record = path;
  by_network = network;
  strncpy(reader.sun_path + 1, name, sizeof reader.sun_path - 2);
  next_read = now_ms() + seconds * 1000 / 3;
}

/* The kernel sends and answers the probes, so a job that Slurm has paused keeps its lease. */
void lease_connection(int fd) {
  if (!by_network) return;
  setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
  setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){seconds / 3}, sizeof(int));
  setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){seconds / 6}, sizeof(int));
  setsockopt(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, &(int){seconds * 1000 * 4 / 5}, sizeof(int));
}

enum news lease_step(void) {
  if (now_ms() < next_read) return NO_NEWS;
  next_read = now_ms() + seconds * 1000 / 3;
  if (another_reads()) return NO_NEWS;
  char text[4096] = "\n";
  int fd = open(record, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0) return NO_NEWS;
  bool over = read(fd, text + 1, sizeof text - 2) > 0 &&
              (strstr(text, "\nsurveying=") || strstr(text, "\nsuperseded=") ||
               strstr(text, "\ntime="));
  close(fd);
  return over ? LOST : NO_NEWS;
}

long long lease_due(void) { return next_read; }
