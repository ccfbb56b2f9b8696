/*
 * When this task last made progress, by its output. Time is counted in ticks, which are the seconds
 * that the task has been let run. A pattern is searched for only when the watchdog asks.
 */
#include "launcher.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char *pattern;
static off_t *sizes; /* of the output at each of the latest `kept` ticks */
static long kept, ticks, last = -1, searched;

static off_t *size_at(long tick) { return &sizes[tick % kept]; }

void progress_start(char *wanted, long longest_silence) {
  pattern = *wanted ? wanted : NULL;
  kept = pattern ? longest_silence + 2 : 2;
  sizes = allocate((size_t)kept, sizeof *sizes);
  *size_at(0) = lseek(STDOUT_FILENO, 0, SEEK_END); /* the init's own lines are no progress */
}

long progress_tick(void) {
  struct stat output;
  off_t before = *size_at(ticks++);
  *size_at(ticks) = fstat(STDOUT_FILENO, &output) == 0 ? output.st_size : before;
  if (!pattern && *size_at(ticks) != before) last = ticks;
  return ticks;
}

/* If the search fails, any output counts: a job is not stopped on a doubt. */
static void search(void) {
  long first = larger(searched, ticks - kept + 1);
  off_t from = *size_at(first), to = *size_at(ticks);
  searched = ticks;
  if (from == to) return;
  char *answer = ASK("progress", decimal(getpid()), pattern, decimal(from), decimal(to));
  off_t end = answer ? atoll(answer) : to;
  free(answer);
  if (end == 0) return;
  for (last = ticks; last > first + 1 && *size_at(last - 1) >= end;) last--;
}

/* Ticks since the latest progress, or -1 if there has been none. */
long progress_age(void) {
  if (pattern) search();
  return last < 0 ? -1 : ticks - last;
}
