/* Starting the workload and the service with everything that the launcher itself was given. */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

_Noreturn void become(enum party party, char **argv, char **envp) {
  environ = envp; /* execvp searches the workload's PATH */
  inherited_restore();
  execvp(argv[0], argv);
  int error = errno;
  bool missing = error == ENOENT || error == ENOTDIR;
  const char *why = !missing ? strerror(error)
                    : strchr(argv[0], '/') && access(argv[0], F_OK) == 0
                        ? "its interpreter or loader was not found"
                        : "command not found";
  int code = missing ? NOT_FOUND : CANNOT_RUN;
  report_failure(party, code, JOIN("cannot run \"", argv[0], "\": ", why));
  _exit(code);
}

/* In a process group of its own, a child hears each signal once: from the supervisor. */
static pid_t fork_group(enum party party) {
  pid_t pid = fork();
  if (pid < 0) die("cannot start a process");
  setpgid(pid, 0); /* on both sides, since either may run first */
  if (pid == 0) guard_group(party, getpid());
  return pid;
}

pid_t start_workload(char **argv, char **envp) {
  /* Workers that one script starts share its terminal, which none of them may take for itself. */
  bool foreground = getpgrp() == getpid() && tcgetpgrp(STDIN_FILENO) == getpid();
  pid_t pid = fork_group(TASK);
  if (pid > 0) return pid;
  if (foreground) tcsetpgrp(STDIN_FILENO, getpid());
  if (supervision.traceable) prctl(PR_SET_PTRACER, getppid());
  become(TASK, argv, envp);
}

void reclaim_terminal(pid_t workload) {
  if (tcgetpgrp(STDIN_FILENO) == workload) tcsetpgrp(STDIN_FILENO, getpgrp());
}

pid_t start_service(char **argv, char **envp, int output, int announcement, int announcement_as) {
  pid_t pid = fork_group(SERVICE);
  if (pid > 0) return pid;
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (output >= 0) {
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
  }
  if (announcement_as >= 0) {
    dup2(announcement, announcement_as);
    fcntl(announcement_as, F_SETFD, 0);
  }
  become(SERVICE, argv, envp);
}
