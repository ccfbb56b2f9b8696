/* Who handles a signal. The package dev.slipway.init.processes decides that. */
#include "launcher.h"

#include <stdlib.h>

enum { FIRST_LOOK_MS = 15000, LAST_LOOK_MS = 240000 };

static char **check; /* the rank, the record to write, and the file to notify by */
static long long began, wait_ms = FIRST_LOOK_MS;

void signal_recipients(pid_t workload, int signal) {
  char *answer = ASK("recipients", decimal(workload), decimal(signal)), *rest = answer;
  bool sent = false;
  for (long pid; rest && (pid = strtol(rest, &rest, 10)) > 0; sent = true) kill((pid_t)pid, signal);
  if (!sent) kill(workload, signal);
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
                      last ? "last" : "early", check[0], check[1], check[2]);
  if (last || (settled && *settled)) check = NULL;
  free(settled);
  wait_ms *= 2;
  return check ? began + wait_ms : NEVER;
}
