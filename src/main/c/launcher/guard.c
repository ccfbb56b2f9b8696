/*
 * The guard waits, in a session of its own, for the supervisor to be gone, however that came about.
 * It then kills what is left of the workload and the service, moves output from scratch, and
 * removes a replica's socket.
 */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct charge {
  pid_t group;
  char scratch[PATH_MAX], output[PATH_MAX], socket[PATH_MAX];
} * charges; /* shared with the guard */
static pid_t guard;
static int tether;

static void make_parents(const char *path) {
  char *parent = JOIN(path);
  for (char *slash = parent; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(parent, 0777);
  }
}

/* Another task, or another element of an array, may be emptying the directory that holds the logs.
 */
static int open_output(const char *path) {
  for (int tries = 1;; tries++) {
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
    if (fd >= 0 || errno != ENOENT || tries == 5) return fd;
    make_parents(path);
  }
}

static void move_output(const struct charge *charge) {
  static char buffer[1 << 18];
  int from = open(charge->scratch, O_RDONLY), to = open_output(charge->output);
  ssize_t got;
  do got = read(from, buffer, sizeof buffer);
  while (got > 0 && write_all(to, buffer, (size_t)got));
  if (got == 0 && close(to) == 0) {
    unlink(charge->scratch);
    return;
  }
  char *line = JOIN("slipway-init: warning: cannot move output to ", charge->output, " (",
                    strerror(errno), "); it stays in ", charge->scratch, "\n");
  write_all(STDERR_FILENO, line, strlen(line));
}

static _Noreturn void keep_watch(int supervisor) {
  setsid();
  char nothing;
  while (read(supervisor, &nothing, 1) > 0) continue;
  for (int party = 0; party < PARTIES; party++)
    if (charges[party].group) kill(-charges[party].group, SIGKILL);
  for (int party = 0; party < PARTIES; party++)
    if (charges[party].scratch[0]) move_output(&charges[party]);
  char *socket = charges[TASK].socket;
  if (*socket) {
    unlink(socket);
    rmdir(dirname(socket));
  }
  _exit(0);
}

void guard_start(int not_its_fd) {
  charges = mmap(NULL, PARTIES * sizeof *charges, PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int ends[2];
  private_pipe(ends);
  if (charges == MAP_FAILED || (guard = fork()) < 0) die("cannot start the guard");
  if (guard == 0) {
    close(not_its_fd);
    close(ends[1]);
    keep_watch(ends[0]);
  }
  close(ends[0]);
  tether = ends[1];
}

void guard_group(enum party party, pid_t group) {
  if (guard) charges[party].group = group;
}

/* Opens a party's output: the file at `path`, or one in `scratch` that will be appended to it. */
int guard_output(enum party party, const char *path, const char *scratch) {
  int output = private_fd(open_output(path));
  if (output < 0) die(JOIN("cannot write output to \"", path, "\""));
  if (!*scratch) return output;
  close(output);
  char *name = JOIN(scratch, "/slipway-XXXXXX.log");
  output = private_fd(mkostemps(name, sizeof ".log" - 1, O_APPEND));
  if (output < 0) die(JOIN("cannot write output to scratch \"", scratch, "\""));
  strcpy(charges[party].output, path); /* both were opened, so they are shorter than PATH_MAX */
  strcpy(charges[party].scratch, name);
  return output;
}

void guard_socket(const char *path) {
  if (guard) strncpy(charges[TASK].socket, path, PATH_MAX - 1);
}

void guard_finish(void) {
  if (!guard) return;
  close(tether);
  waitpid(guard, NULL, 0);
}
