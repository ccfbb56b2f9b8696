/*
 * Rank 0's supervisor judges the whole job. Only when its own task has been silent for too long
 * does it ask the others, over the lifeline. If they have been too, all record their state, and
 * only then do all stop: a task that stopped early would wake the others from their hang.
 */
#include "launcher.h"

#include <stdlib.h>
#include <string.h>

enum { TICK_MS = 1000, ANSWER_MS = 3000, SEARCH_MS = 10000, DIAGNOSE_MS = 30000 };

static struct watchdog settings;
static bool paused;
static long long next_tick = NEVER;
static long ticks, held_until;

/* Only rank 0 has these. */
static enum { WATCHING, ASKING, EXAMINING, DONE } stage;
static long latest = -1, asked_at;
static int unanswered;
static long long answers_due;

void watchdog_set(struct watchdog wanted) { settings = wanted; }

void watchdog_start(char **environment) {
  if (!settings.silence) return;
  settings.environment = environment;
  progress_start(settings.pattern, larger(settings.silence, settings.start));
  next_tick = now_ms() + TICK_MS;
}

void watchdog_pause(bool now_paused) { paused = now_paused; }

void watchdog_hold(void) { held_until = ticks + settings.hold + 1; }

static void run_diagnose(char *pid, long long deadline) {
  size_t words = count_words(settings.diagnose), entries = count_words(settings.environment);
  char **argv = allocate(words + 4, sizeof *argv), **envp = allocate(entries + 2, sizeof *envp);
  memcpy(argv, (char *[]){"slipway-init", "diagnose", "--"}, 3 * sizeof *argv);
  memcpy(argv + 3, settings.diagnose, words * sizeof *argv);
  envp[0] = JOIN("SLIPWAY_PID=", pid);
  memcpy(envp + 1, settings.environment, entries * sizeof *envp);
  succeeds_by(start_init(argv, envp, -1), deadline);
}

/* The answer is a line for the rank's record, and then the processes to diagnose. */
static void examine(void) {
  char *rest = supervision.workload ? ASK("processes", decimal(supervision.workload)) : NULL;
  if (!rest) return;
  usage_note(JOIN(strsep(&rest, "\n"), "\n"));
  long long deadline = now_ms() + DIAGNOSE_MS;
  for (char *pid; *settings.diagnose && (pid = strsep(&rest, "\n")) && *pid;)
    run_diagnose(pid, deadline);
}

static void saw(long age, long at) {
  if (age >= 0) latest = larger(latest, larger(0, at - age));
}

static bool overdue(long at) {
  return at >= held_until && at >= (latest < 0 ? settings.start : latest + settings.silence);
}

/* The first progress of any task ends the time to start, so that is asked for in good time. */
static bool must_ask(void) {
  return overdue(ticks) || (latest < 0 && ticks >= asked_at + settings.silence);
}

static void ask_all(enum message question, int patience_ms) {
  unanswered += lifeline_tell_all(question);
  answers_due = now_ms() + patience_ms;
}

/* A task that ends cannot be asked later. */
long watchdog_last_age(void) {
  if (!settings.environment) return -1;
  progress_tick();
  return progress_age();
}

/* A message from rank 0, or to it. */
void watchdog_hear(enum message message, long number) {
  if (message == ASK_AGE) lifeline_tell_rank_0(AGE, settings.environment ? progress_age() : -1);
  if (message == EXAMINE) {
    examine();
    lifeline_tell_rank_0(EXAMINED, 0);
  }
  if (message == AGE || message == ENDED_WELL) saw(number, ticks);
  if (message == AGE || message == EXAMINED) unanswered--;
}

static enum news judge(void) {
  if (stage == WATCHING && must_ask()) {
    saw(progress_age(), ticks);
    if (!must_ask()) return NO_NEWS;
    stage = ASKING;
    asked_at = ticks;
    ask_all(ASK_AGE, ANSWER_MS + (*settings.pattern ? SEARCH_MS : 0));
  }
  if (stage == ASKING && !overdue(asked_at)) stage = WATCHING;
  if (stage == ASKING && (unanswered <= 0 || now_ms() >= answers_due)) {
    stage = EXAMINING;
    report_file("hung", JOIN("silentSeconds=", decimal(ticks - larger(0, latest)),
                             latest < 0 ? "\n" : "\nprogressed=1\n"));
    unanswered = 0;
    ask_all(EXAMINE, ANSWER_MS + (*settings.diagnose ? DIAGNOSE_MS : 0));
    examine();
  }
  if (stage != EXAMINING || (unanswered > 0 && now_ms() < answers_due)) return NO_NEWS;
  stage = DONE;
  lifeline_tell_all(STOP);
  return HUNG;
}

/* A pause costs one tick however long it is, whether or not the supervisor is stopped too. */
enum news watchdog_step(void) {
  if (now_ms() >= next_tick) {
    bool late = now_ms() >= next_tick + TICK_MS;
    next_tick = (late ? now_ms() : next_tick) + TICK_MS;
    if (late || paused) answers_due = larger(answers_due, now_ms() + ANSWER_MS);
    if (!paused) ticks = progress_tick();
  }
  return settings.judges && settings.environment && !paused ? judge() : NO_NEWS;
}

long long watchdog_due(void) { return next_tick; }
