/* Sends a signal to the processes that handle it. Recipients.java decides which those are. */
#include "launcher.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 10000, MOST_BYTES = 1 << 16 };

/* Runs `slipway-init recipients`, and says whether it has printed its whole answer in time. */
static bool ask(pid_t workload, int signal, char *answer) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return false;
  pid_t child = fork();
  if (child == 0) {
    setpgid(0, 0); /* out of reach of signals to the task's group */
    dup2(ends[1], STDOUT_FILENO);
    char *argv[] = {"slipway-init", "recipients", decimal(workload), decimal(signal), NULL};
    execve("/proc/self/exe", argv, (char *[]){NULL});
    _exit(OWN_FAILURE);
  }
  close(ends[1]);
  struct pollfd output = {.fd = ends[0], .events = POLLIN};
  ssize_t length = 0, got = -1;
  while (child > 0 && poll(&output, 1, PATIENCE_MS) > 0 &&
         (got = read(ends[0], answer + length, (size_t)(MOST_BYTES - 1 - length))) > 0)
    length += got;
  close(ends[0]);
  if (child < 0) return false;
  if (got != 0) kill(child, SIGKILL);
  int status;
  return waitpid(child, &status, 0) == child && status == 0;
}

void signal_recipients(pid_t workload, int signal) {
  char *answer = allocate(MOST_BYTES, 1), *rest = answer;
  bool sent = false;
  if (ask(workload, signal, answer))
    for (long pid; (pid = strtol(rest, &rest, 10)) > 0; sent = true) kill((pid_t)pid, signal);
  if (!sent) kill(workload, signal);
  free(answer);
}
