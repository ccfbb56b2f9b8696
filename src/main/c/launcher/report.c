/* What the operator reads. The JVM words the lines; only what is known later is added here. */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *directory, *draft;
static const char *description[PARTIES] = {"", ""};
static int first_stderr = -1;

void report_into(const char *path, const char *unique) {
  directory = path;
  draft = JOIN(path, "/.draft-", unique);
}

void report_describe(enum party party, const char *lines) { description[party] = lines; }

bool reporting(void) { return directory != NULL; }

static bool create(const char *path, const char *text) {
  int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (fd < 0) return false;
  bool written = write_all(fd, text, strlen(text));
  return close(fd) == 0 && written;
}

void report_file(const char *name, const char *text) {
  if (!reporting()) return;
  if (!create(draft, text) || rename(draft, JOIN(directory, "/", name)) != 0) unlink(draft);
}

int report_reopen(const char *name) {
  return reporting() ? open(JOIN(directory, "/", name), O_WRONLY | O_CLOEXEC | O_NONBLOCK) : -1;
}

/* Called before stderr is pointed at a log, so that a failure is seen in both places. */
void report_keep_stderr(void) { first_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3); }

static char *one_line(const char *message) {
  char *line = JOIN(message);
  for (char *c = line; (c = strpbrk(c, "\r\n"));) *c = ' ';
  return line;
}

/* On a full disk, a file that was filled beforehand can still be given a name and overwritten. */
static void use_reserve(const char *path, const char *text) {
  if (link(JOIN(directory, "/reserve"), path) != 0) return;
  int fd = open(path, O_WRONLY | O_CLOEXEC);
  write_all(fd, text, strlen(text));
  close(fd);
}

void report_failure(enum party party, int code, const char *message) {
  if (message) {
    char *line = JOIN("slipway-init: ", one_line(message), "\n");
    write_all(STDERR_FILENO, line, strlen(line));
    write_all(first_stderr, line, strlen(line));
  }
  if (!reporting()) return;
  char *text = JOIN(description[party], "exitCode=", decimal(code), "\n",
                    message ? JOIN("message=", one_line(message), "\n") : "");
  char *failure = JOIN(directory, "/failure");
  char *own = JOIN(draft, "-", decimal(getpid())); /* a child that cannot exec comes here too */
  /* link() never replaces, so the first to fail wins. Some file systems have no links. */
  if (!create(own, text))
    use_reserve(failure, text);
  else if (link(own, failure) != 0 && errno != EEXIST)
    create(failure, text);
  unlink(own);
}

_Noreturn void die(const char *what) {
  report_failure(TASK, OWN_FAILURE, JOIN(what, ": ", strerror(errno)));
  _exit(OWN_FAILURE); /* the guard and the parent-death signal end whatever was started */
}
