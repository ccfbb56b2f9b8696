/*
 * In `slipway-init job-work` the launcher runs a packed array's elements, each in a slot, and copies
 * their output to its own, as ElementLine.java reads it. LauncherElements.java gives the orders.
 */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SLOTS = 1000, LONGEST_LINE = 1 << 15, LONGEST_LABEL = 32, MOST_CPUS = 8192 };
/* A line that an element has not ended within this time is shown as it is. */
enum { HOLD_MS = 300 };

static struct slot {
  pid_t pid;
  char label[LONGEST_LABEL], *line;
  size_t length;
  long long since;
} slots[MOST_SLOTS];
static struct pollfd watched[2 + MOST_SLOTS], *const outputs = watched + 2;
static int used, log_error;
static bool unsynced;
static char pending[4 * LONGEST_LINE];
static size_t pending_length;

static void write_pending(void) {
  if (pending_length && !write_all(STDOUT_FILENO, pending, pending_length)) log_error = errno;
  unsynced |= pending_length > 0;
  pending_length = 0;
}

static void add_line(const struct slot *slot, char mark, const char *text, size_t length) {
  if (pending_length + LONGEST_LABEL + length + 2 > sizeof pending) write_pending();
  char *end = stpcpy(pending + pending_length, slot->label);
  *end++ = mark;
  end = mempcpy(end, text, length);
  *end++ = '\n';
  pending_length = (size_t)(end - pending);
}

static void add_unfinished(struct slot *slot) {
  if (slot->length) add_line(slot, '+', slot->line, slot->length);
  slot->length = 0;
}

/* Returns whether there may be more. */
static bool copy_output(int number) {
  struct slot *slot = &slots[number];
  ssize_t got = read(outputs[number].fd, slot->line + slot->length, LONGEST_LINE - slot->length);
  if (got == 0) {
    close(outputs[number].fd);
    outputs[number].fd = -1;
  }
  if (got <= 0) return false;
  char *start = slot->line, *end = start + slot->length + got;
  for (char *stop; (stop = memchr(start, '\n', (size_t)(end - start))); start = stop + 1)
    add_line(slot, ' ', start, (size_t)(stop - start));
  if (!slot->length || start != slot->line) slot->since = now_ms();
  memmove(slot->line, start, slot->length = (size_t)(end - start));
  if (slot->length == LONGEST_LINE) add_unfinished(slot);
  return true;
}

static _Noreturn void become_element(int output, const char *directory, char *cpus, char **argv,
                                     char **envp) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (*directory && chdir(directory) != 0) die(JOIN("working directory \"", directory, "\""));
  if (*cpus) {
    static unsigned long mask[MOST_CPUS / LONG_BIT];
    while (*cpus) CPU_SET_S(strtoul(cpus, &cpus, 10), sizeof mask, (cpu_set_t *)mask);
    sched_setaffinity(0, sizeof mask, (cpu_set_t *)mask);
  }
  become(TASK, argv, envp);
}

/* The words are: SLOT LABEL DIRECTORY CPUS COUNT COMMAND... "" ENTRY... */
static void start(char **words) {
  int number = atoi(words[0]), ends[2];
  struct slot *slot = &slots[number];
  char **argv = words + 5, **envp = argv + atoi(words[4]) + 1;
  envp[-1] = NULL;
  for (; used <= number; used++) {
    slots[used].line = allocate(LONGEST_LINE, 1);
    outputs[used] = (struct pollfd){.fd = -1, .events = POLLIN};
  }
  if (pipe2(ends, O_CLOEXEC) != 0 || (slot->pid = fork()) < 0) die("cannot start an element");
  if (slot->pid == 0) become_element(ends[1], words[2], words[3], argv, envp);
  setpgid(slot->pid, 0); /* either side may run first */
  close(ends[1]);
  fcntl(outputs[number].fd = ends[0], F_SETFL, O_NONBLOCK);
  strncpy(slot->label, words[1], LONGEST_LABEL - 1);
}

/* What an element leaves behind ends with it. A pipe holds at most a few reads' worth. */
static bool tell_of_exit(const struct jvm *jvm) {
  int status, number = 0;
  pid_t pid = waitpid(-1, &status, WNOHANG);
  while (number < used && (pid <= 0 || slots[number].pid != pid)) number++;
  if (number == used) return false;
  kill(-pid, SIGKILL);
  for (int reads = 0; reads < 64 && outputs[number].fd >= 0 && copy_output(number);) reads++;
  if (outputs[number].fd >= 0) close(outputs[number].fd);
  outputs[number].fd = -1;
  add_unfinished(&slots[number]);
  slots[number].pid = 0;
  tell_and_free(jvm, (char *[]){JOIN("exit"), decimal(number), decimal(exit_code(status)), JOIN("0"), NULL});
  return true;
}

/* Signals go first, since one that came with an exit explains it. */
static void tell_of_next_event(const struct jvm *jvm, long long until) {
  for (bool waited = false;; waited = true) {
    for (struct signalfd_siginfo got; read(watched[0].fd, &got, sizeof got) > 0;) {
      if (got.ssi_signo == SIGCHLD) continue;
      tell_and_free(jvm, (char *[]){JOIN("signal"), decimal(got.ssi_signo), NULL});
      return;
    }
    if (tell_of_exit(jvm)) return;
    if (waited && (watched[1].revents || now_ms() >= until)) break;
    poll(watched, 2 + (nfds_t)used, (int)larger(0, until - now_ms()));
    for (int number = 0; number < used; number++)
      if (outputs[number].revents) copy_output(number);
  }
  jvm_tell(jvm, (char *[]){"nothing", NULL});
}

static void flush(const struct jvm *jvm) {
  struct stat log = {0};
  for (int number = 0; number < used; number++) {
    if (outputs[number].fd >= 0) copy_output(number);
    if (now_ms() - slots[number].since >= HOLD_MS) add_unfinished(&slots[number]);
  }
  write_pending();
  if (unsynced && fdatasync(STDOUT_FILENO) != 0 && errno != EINVAL) log_error = errno;
  unsynced = false;
  fstat(STDOUT_FILENO, &log);
  tell_and_free(jvm, (char *[]){decimal(log.st_size), JOIN(log_error ? strerror(log_error) : ""), NULL});
}

static _Noreturn void leave(int code, const char *message) {
  for (int number = 0; number < used; number++)
    if (slots[number].pid) kill(-slots[number].pid, SIGKILL);
  write_pending();
  if (message) report_failure(TASK, code, message);
  _exit(code);
}

static void unused_handler(int signal) { (void)signal; }

_Noreturn void serve_worker(struct jvm *jvm) {
  sigset_t all;
  sigfillset(&all);
  watched[0] = (struct pollfd){.fd = private_fd(signalfd(-1, &all, SFD_NONBLOCK)), .events = POLLIN};
  watched[1].fd = jvm->orders;
  /* The task's supervisor gives these to the first process that catches them. */
  signal(SIGTERM, unused_handler);
  signal(SIGUSR1, unused_handler);
  signal(SIGUSR2, unused_handler);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  for (char **order; (order = jvm_next_order(jvm)); free(order[0]), free(order)) {
    if (strcmp(order[0], "element") == 0) {
      start(order + 1);
    } else if (strcmp(order[0], "kill") == 0 && slots[atoi(order[1])].pid) {
      kill(-slots[atoi(order[1])].pid, atoi(order[2]));
    } else if (strcmp(order[0], "await") == 0) {
      tell_of_next_event(jvm, now_ms() + atoi(order[1]));
    } else if (strcmp(order[0], "flush") == 0) {
      flush(jvm);
    } else if (strcmp(order[0], "exit") == 0) {
      leave(atoi(order[1]), NULL);
    } else if (strcmp(order[0], "fail") == 0) {
      leave(OWN_FAILURE, order[3]);
    }
  }
  leave(OWN_FAILURE, "the worker was killed; is the job's memory too low?");
}
