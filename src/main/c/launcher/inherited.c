/* The launcher blocks signals and installs no handler, so there is little to give back. */
#include "launcher.h"

#include <fcntl.h>

static sigset_t mask;
static struct sigaction on_child;

void inherited_save(void) {
  sigset_t all;
  sigfillset(&all);
  sigdelset(&all, SIGTSTP);
  sigprocmask(SIG_BLOCK, &all, &mask);
  /* While SIGCHLD is ignored, children cannot be waited for. */
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);
}

void inherited_restore(void) {
  sigaction(SIGCHLD, &on_child, NULL);
  sigprocmask(SIG_SETMASK, &mask, NULL);
}

bool inherited_ends_process(int signal) {
  struct sigaction action;
  sigaction(signal, NULL, &action);
  return action.sa_handler != SIG_IGN && !sigismember(&mask, signal);
}

/* The lowest, since a POSIX shell can redirect only to a descriptor of one digit. */
int first_unused_fd(void) {
  int fd = 3;
  while (fcntl(fd, F_GETFD) == 0) fd++; /* ours are closed on exec, and so count as unused */
  return fd;
}
