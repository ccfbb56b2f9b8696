/*
 * In `slipway-init job` the launcher is the process that Slurm knows as the batch script. The JVM stays,
 * and has it start and signal children, and tell of signals and exits. LauncherHost.java gives the orders.
 */
#include "launcher.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OUTPUT = 1 << 20 };

static struct child {
  pid_t pid;
  int output[2]; /* its stdout and stderr, or -1 where it has ours */
  struct child *next;
} * children;

/* A script keeps our group and input. A command outlives the SIGTERM that its request brings about. */
static _Noreturn void become_child(const char *kind, const int output[2], char **argv, char **envp) {
  if (strcmp(kind, "script") != 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  if (strcmp(kind, "command") == 0) signal(SIGTERM, SIG_IGN);
  for (int i = 0; i < 2; i++)
    if (output[i] >= 0) dup2(output[i], STDOUT_FILENO + i);
  become(TASK, argv, envp);
}

static pid_t start(const char *kind, char **argv, char **envp) {
  bool captured = strcmp(kind, "command") == 0 || strcmp(kind, "visit") == 0;
  struct child *child = allocate(1, sizeof *child);
  for (int i = 0; i < 2; i++) child->output[i] = captured ? memfd_create("output", MFD_CLOEXEC) : -1;
  if ((child->pid = fork()) < 0) die("cannot start a process");
  if (child->pid == 0) become_child(kind, child->output, argv, envp);
  if (strcmp(kind, "script") != 0) setpgid(child->pid, 0); /* either side may run first */
  child->next = children;
  children = child;
  return child->pid;
}

static char *take_output(int fd) {
  char *text = allocate(MOST_OUTPUT + 1, 1);
  ssize_t length = pread(fd, text, MOST_OUTPUT, 0);
  for (ssize_t i = 0; i < length; i++)
    if (!text[i]) text[i] = ' ';
  if (fd >= 0) close(fd);
  return text;
}

static bool tell_of_exit(const struct jvm *jvm) {
  for (struct child **link = &children, *child; (child = *link); link = &child->next) {
    int status;
    struct rusage used;
    if (wait4(child->pid, &status, WNOHANG, &used) != child->pid) continue;
    tell_and_free(jvm, (char *[]){JOIN("exit"), decimal(child->pid), decimal(exit_code(status)),
                                  decimal((long)cpu_ms(&used)), take_output(child->output[0]),
                                  take_output(child->output[1]), NULL});
    *link = child->next;
    free(child);
    return true;
  }
  return false;
}

/* Signals go first, since one that came with an exit explains it. */
static void tell_of_next_event(const struct jvm *jvm, int signals, long long until) {
  struct pollfd watched[] = {{.fd = signals, .events = POLLIN}, {.fd = jvm->orders}};
  do {
    for (struct signalfd_siginfo got; read(signals, &got, sizeof got) > 0;) {
      if (got.ssi_signo == SIGCHLD) continue;
      tell_and_free(jvm, (char *[]){JOIN("signal"), decimal(got.ssi_signo), NULL});
      return;
    }
    if (tell_of_exit(jvm)) return;
  } while (poll(watched, 2, (int)larger(0, until - now_ms())) != 0 && !watched[1].revents);
  jvm_tell(jvm, (char *[]){"nothing", NULL});
}

/* The JVM cannot run here, so the batch script must do without. argv is: job RECORDS WORKDIR ARG... */
static _Noreturn void go_back_to_bash(char **argv) {
  signal(SIGPIPE, signal(SIGPIPE, SIG_IGN)); /* drops the one that writing to the JVM left pending */
  argv[3] = JOIN(argv[2], "/batch");
  memcpy(argv, (char *[]){"/bin/bash", "-c", "slipway_part=without_init; . \"$0\""}, 3 * sizeof *argv);
  become(TASK, argv, environ);
}

_Noreturn void serve_job(struct jvm *jvm, char **argv) {
  sigset_t all;
  sigfillset(&all);
  int signals = private_fd(signalfd(-1, &all, SFD_NONBLOCK));
  bool heard = false;
  for (char **order; (order = jvm_next_order(jvm)); heard = true, free(order[0]), free(order)) {
    if (strcmp(order[0], "start") == 0) {
      char **command = order + 3, **envp = command + atoi(order[2]) + 1;
      envp[-1] = NULL;
      tell_and_free(jvm, (char *[]){decimal(start(order[1], command, envp)), NULL});
    } else if (strcmp(order[0], "kill") == 0) {
      kill(atoi(order[1]), atoi(order[2]));
    } else if (strcmp(order[0], "await") == 0) {
      tell_of_next_event(jvm, signals, now_ms() + atoi(order[1]));
    } else if (strcmp(order[0], "print") == 0) {
      write_all(atoi(order[1]), order[2], strlen(order[2]));
    } else if (strcmp(order[0], "exit") == 0) {
      _exit(atoi(order[1]));
    } else if (strcmp(order[0], "fail") == 0) {
      report_failure(TASK, OWN_FAILURE, order[3]);
      _exit(OWN_FAILURE);
    }
  }
  jvm_end(jvm);
  if (!heard && strcmp(argv[1], "job") == 0 && argv[3]) go_back_to_bash(argv);
  report_failure(TASK, OWN_FAILURE, "the job's program was killed; is the job's memory too low?");
  _exit(OWN_FAILURE);
}
