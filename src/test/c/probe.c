/*
 * A static workload for the hand-off tests, which needs nothing from the image that it runs in.
 *
 *   probe odd COMMAND...    puts the process in an unusual state, then becomes COMMAND
 *   probe show [ARG]...     prints that state
 *   probe signals [CODE]    prints each signal that it gets; with CODE, exits so 0.4 s after one
 *   probe orphan            leaves an orphan, and says whether anybody reaped it
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int odd(char **command) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_SETMASK, &blocked, NULL);
  signal(SIGHUP, SIG_IGN);
  signal(SIGCHLD, SIG_IGN);
  signal(SIGPIPE, SIG_IGN);
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = 333;
  setrlimit(RLIMIT_NOFILE, &files);
  setrlimit(RLIMIT_STACK, &(struct rlimit){256 << 10, 256 << 10});
  setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30});
  umask(027);
  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  dup2(ends[0], 77);
  close(STDIN_FILENO);

  char *argv[64] = {0};
  int count = 0;
  while (*command) argv[count++] = *command++;
  char *awkward[] = {"", "caf\xc3\xa9 \xff\xfe", "a\nb 'c' \"d\" `e` $f * \\", "--cpus", "--"};
  memcpy(argv + count, awkward, sizeof awkward);
  char *envp[] = {"PMI_FD=77",
                  "BYTES=\xff\xc3\xa9\n=",
                  "TWICE=1",
                  "no equals sign",
                  "TWICE=2",
                  "JAVA_TOOL_OPTIONS=-XX:+NoSuchOption",
                  "_JAVA_OPTIONS=-Xmx1k",
                  "LD_PRELOAD=/no/such/library.so",
                  "LD_LIBRARY_PATH=/no/such/directory",
                  "GLIBC_TUNABLES=glibc.malloc.arena_max=2:glibc.malloc.perturb=1",
                  "LC_ALL=tr_TR.ISO-8859-9",
                  NULL};
  printf("pid before %d\n", getpid());
  fflush(stdout);
  execve(argv[0], argv, envp);
  return 99;
}

static void print_bytes(const char *label, const char *text) {
  printf("%s ", label);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++)
    printf(*c < ' ' || *c > '~' ? "\\x%02x" : "%c", *c);
  printf("\n");
}

static int show(char **arguments) {
  printf("pid after %d\npid of parent %d\numask %o\n", getpid(), getppid(), umask(0));
  print_bytes("directory", getcwd(NULL, 0));
  for (; *arguments; arguments++) print_bytes("argument", *arguments);
  for (char **entry = environ; *entry; entry++) print_bytes("variable", *entry);
  sigset_t blocked, pending;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  sigpending(&pending);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action = {0};
    sigaction(number, NULL, &action);
    if (action.sa_handler == SIG_IGN) printf("ignored %d\n", number);
    if (sigismember(&blocked, number) == 1) printf("blocked %d\n", number);
    if (sigismember(&pending, number) == 1) printf("pending %d\n", number);
  }
  for (int resource = 0; resource < RLIM_NLIMITS; resource++) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    printf("limit %d %lu %lu\n", resource, limit.rlim_cur, limit.rlim_max);
  }
  for (int fd = 0; fd < 1024; fd++)
    if (fcntl(fd, F_GETFD) >= 0) printf("descriptor %d\n", fd);
  printf("children %s\n", waitpid(-1, NULL, WNOHANG) < 0 ? "none" : "some");
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof cpus, &cpus);
  printf("cpus %d\n", CPU_COUNT(&cpus));
  return 0;
}

static int signals(const char *code) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  setlinebuf(stdout);
  printf("ready %d\n", getpid());
  struct timespec wait = {60, 0};
  for (int number; (number = sigtimedwait(&all, NULL, &wait)) > 0;) {
    printf("signal %d\n", number);
    if (code) wait = (struct timespec){0, 400000000};
  }
  return code ? atoi(code) : 98;
}

static int orphan(void) {
  int ends[2];
  pid_t pid;
  if (pipe(ends) != 0) return 99;
  if (fork() == 0) {
    if ((pid = fork()) > 0 && write(ends[1], &pid, sizeof pid) < 0) _exit(99);
    _exit(0);
  }
  wait(NULL);
  if (read(ends[0], &pid, sizeof pid) < 0) return 99;
  for (int tries = 0; tries < 500 && kill(pid, 0) == 0; tries++) usleep(10000);
  puts(kill(pid, 0) == 0 ? "zombie" : "reaped");
  return 0;
}

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  if (!strcmp(argv[1], "odd")) return odd(argv + 2);
  if (!strcmp(argv[1], "show")) return show(argv + 2);
  if (!strcmp(argv[1], "orphan")) return orphan();
  return signals(argv[2]);
}
