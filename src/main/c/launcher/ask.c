/* A supervisor has no JVM. When it needs a decision it runs the init again, for a moment. */
#include "launcher.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 10000, MOST_BYTES = 1 << 16 };

/* In a group of its own, it is out of reach of signals to the task's. With no descriptor for its
 * output it runs a user's command, which gets the signals that the workload got. */
pid_t start_init(char **argv, char **envp, int output) {
  pid_t child = fork();
  if (child != 0) return child;
  setpgid(0, 0);
  if (output >= 0)
    dup2(output, STDOUT_FILENO);
  else
    inherited_restore();
  execve("/proc/self/exe", argv, envp);
  _exit(OWN_FAILURE);
}

bool succeeds_by(pid_t child, long long deadline) {
  if (child < 0) return false;
  int status;
  while (waitpid(child, &status, WNOHANG) != child) {
    if (now_ms() >= deadline) {
      kill(-child, SIGKILL);
      return false;
    }
    poll(NULL, 0, 2);
  }
  return status == 0;
}

/* What it has printed, for the caller to free, or NULL if it has failed or is late. */
char *ask(char **argv) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return NULL;
  long long deadline = now_ms() + PATIENCE_MS;
  pid_t child = start_init(argv, (char *[]){NULL}, ends[1]);
  close(ends[1]);
  char *answer = allocate(MOST_BYTES, 1);
  struct pollfd output = {.fd = ends[0], .events = POLLIN};
  ssize_t length = 0, got;
  while (poll(&output, 1, (int)larger(0, deadline - now_ms())) > 0 &&
         (got = read(ends[0], answer + length, (size_t)(MOST_BYTES - 1 - length))) > 0)
    length += got;
  close(ends[0]);
  if (succeeds_by(child, deadline)) return answer;
  free(answer);
  return NULL;
}
