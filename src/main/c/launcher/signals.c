/* Who handles a signal. The package dev.slipway.init.processes decides that. */
#include "launcher.h"

#include <stdlib.h>

enum { FIRST_LOOK_MS = 15000, LAST_LOOK_MS = 240000 };

static char **check; /* the rank, the record to write, and the file to notify by */
static long long began, wait_ms = FIRST_LOOK_MS;

static void signal_each(char *pids, pid_t workload, int signal) {
  bool sent = false;
  for (long pid; pids && (pid = strtol(pids, &pids, 10)) > 0; sent = true) kill((pid_t)pid, signal);
  if (!sent) kill(workload, signal);
}

void signal_recipients(pid_t workload, int signal) {
  char *answer = ASK("recipients", decimal(workload), decimal(signal));
  signal_each(answer, workload, signal);
  free(answer);
}

/* The answer is whether the task ignores the signal, which signal that is, and who gets it. */
void signal_checkpoint(pid_t workload) {
  char *answer = ASK("checkpoint", decimal(workload), decimal(supervision.checkpoint),
                     decimal(supervision.or_else)),
       *rest = answer;
  bool ignored = rest && strtol(rest, &rest, 10);
  int signal = rest ? (int)strtol(rest, &rest, 10) : supervision.checkpoint;
  usage_note(ignored ? "checkpoint=ignored\n" : "checkpoint=sent\n");
  signal_each(rest, workload, signal);
  free(answer);
}

void handler_check_start(char **words) {
  check = words;
  began = now_ms();
}

/* A program may take minutes to install its handler, so the looks come ever more rarely. */
long long handler_check(bool signal_has_come) {
  if (!check || !supervision.workload) return NEVER;
  if (!signal_has_come && now_ms() < began + wait_ms) return began + wait_ms;
  bool last = signal_has_come || wait_ms >= LAST_LOOK_MS;
  char *settled = ASK("handlers", decimal(supervision.workload), decimal(supervision.checkpoint),
                      decimal(supervision.or_else), last ? "last" : "early",
                      check[0], check[1], check[2]);
  if (last || (settled && *settled)) check = NULL;
  free(settled);
  wait_ms *= 2;
  return check ? began + wait_ms : NEVER;
}
