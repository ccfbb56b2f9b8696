/*
 * Stands for a container whose first process is no child of the task's. Under proctrack/cgroup, Slurm
 * signals only the task's own process, and bash can lose one of two signals that come together.
 */
#include "launcher.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOOK_NS = 50 * 1000 * 1000 };

static pid_t read_pid(const char *file) {
  char text[32] = {0};
  int fd = open(file, O_RDONLY);
  bool written = read(fd, text, sizeof text - 1) > 0;
  close(fd);
  return written ? atoi(text) : 0;
}

/* Runs the command to its end. Signals wait until the file names a process, and then go to that. */
_Noreturn void relay(const char *pid_file, char **argv) {
  sigset_t all, children;
  sigfillset(&all);
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  sigprocmask(SIG_BLOCK, &all, NULL);
  pid_t child = fork(), target = 0;
  if (child < 0) die("cannot start a process");
  if (child == 0) become(TASK, argv, environ);
  int status;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (target <= 0) target = read_pid(pid_file);
    int signal = target > 0 ? sigwaitinfo(&all, NULL)
                            : sigtimedwait(&children, NULL, &(struct timespec){0, LOOK_NS});
    if (signal > 0 && signal != SIGCHLD) kill(target, signal);
  }
  _exit(exit_code(status));
}
