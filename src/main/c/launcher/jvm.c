/* Runs the JVM on the folder's own loader and libc. A message is a length and NUL-ended words. */
#include "launcher.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static char *runtime_directory(void) {
  char path[PATH_MAX] = {0};
  if (readlink("/proc/self/exe", path, sizeof path - 1) < 0 &&
      !realpath((const char *)getauxval(AT_EXECFN), path))
    die("cannot find its own folder");
  *strrchr(path, '/') = '\0';
  errno = EINVAL;
  const char *special[] = {":", "$LIB", "$ORIGIN", "$PLATFORM"}; /* to the JVM, or to dlopen */
  for (size_t i = 0; i < sizeof special / sizeof *special; i++)
    if (strstr(path, special[i]))
      die(JOIN("cannot run from \"", path, "\", a path that holds \"", special[i], "\""));
  return JOIN(path, "/../runtime");
}

static _Noreturn void become_jvm(pid_t launcher, int replies, int orders, int announcement) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launcher) _exit(OWN_FAILURE);
  fcntl(replies, F_SETFD, 0);
  fcntl(orders, F_SETFD, 0);
  fcntl(announcement, F_SETFD, 0);
  dup2(STDERR_FILENO, STDOUT_FILENO); /* stdout is the workload's alone */
  /* Naming each library spares a shared file system the loader's search for it. */
  char *argv[] = {"lib/ld.so",
                  "--library-path",
                  "lib",
                  "--preload",
                  PRELOADED_LIBRARIES,
                  "lib/host",
                  decimal(replies),
                  decimal(orders),
                  decimal(announcement),
                  getenv("SLIPWAY_INIT_JVM_OPTION"),
                  NULL};
  /* HotSpot would otherwise take SIGUSR2, the usual checkpoint signal, for its own. */
  char *envp[] = {"_JAVA_SR_SIGNUM=60", "MALLOC_ARENA_MAX=1", NULL};
  execve(argv[0], argv, envp);
  die("cannot start runtime/lib/ld.so");
}

struct jvm jvm_start(void) {
  int replies[2], orders[2], announcement[2];
  private_pipe(replies);
  private_pipe(orders);
  private_pipe(announcement); /* the read end stays open here, so a late write is no SIGPIPE */
  char *runtime = runtime_directory();
  pid_t launcher = getpid(), pid = fork();
  if (pid < 0) die("cannot start the JVM");
  if (pid == 0) {
    if (chdir(runtime) != 0) die(runtime);
    become_jvm(launcher, replies[0], orders[1], announcement[0]);
  }
  close(replies[0]);
  close(orders[1]);
  return (struct jvm){
      .pid = pid, .orders = orders[0], .replies = replies[1], .announcement = announcement[1]};
}

void jvm_end(struct jvm *jvm) {
  kill(jvm->pid, SIGKILL);
  waitpid(jvm->pid, NULL, 0);
  close(jvm->orders);
  close(jvm->replies);
}

void jvm_tell(const struct jvm *jvm, char **words) {
  size_t length = 0;
  for (char **word = words; *word; word++) length += strlen(*word) + 1;
  char *message = allocate(4 + length, 1), *end = message + 4;
  memcpy(message, &(uint32_t){htonl((uint32_t)length)}, 4);
  for (; *words; words++) end = stpcpy(end, *words) + 1;
  write_all(jvm->replies, message, 4 + length); /* a dead JVM shows at the next read */
  free(message);
}

void tell_and_free(const struct jvm *jvm, char **words) {
  jvm_tell(jvm, words);
  for (; *words; words++) free(*words);
}

static bool read_all(int fd, void *into, size_t length) {
  for (ssize_t got; length > 0; length -= (size_t)got, into = (char *)into + got)
    if ((got = read(fd, into, length)) <= 0) return false;
  return true;
}

/* NULL once the JVM is gone. The words lie in one block, which starts at the first. */
char **jvm_next_order(const struct jvm *jvm) {
  uint32_t length;
  if (!read_all(jvm->orders, &length, 4)) return NULL;
  length = ntohl(length);
  char *bytes = allocate(length, 1);
  if (!read_all(jvm->orders, bytes, length)) return NULL;
  size_t count = 0;
  for (uint32_t i = 0; i < length; i++) count += bytes[i] == '\0';
  char **words = allocate(count + 1, sizeof *words);
  for (size_t i = 0; i < count; i++, bytes += strlen(bytes) + 1) words[i] = bytes;
  return words;
}
