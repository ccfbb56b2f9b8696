/*
 * Counts what the task uses, at the end of its rank-N record. Slurm often ends a task with SIGKILL,
 * so the counts are also taken from /proc while it runs, ever more rarely.
 */
#include "launcher.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SHORTEST_PAUSE_MS = 1000, LONGEST_PAUSE_MS = 30000, DEEPEST = 32 };

struct counts {
  long long cpu_ms, bytes;
};
static struct counts reaped, most;
static int record = -1;
static off_t offset;
static long long began, next_sample = NEVER;

/* A process's CPU time includes that of the children that it has waited for. */
static void add_process(long pid, struct counts *sum) {
  char path[64], text[1024] = {0}, *name_end = NULL;
  snprintf(path, sizeof path, "/proc/%ld/stat", pid);
  FILE *stat = fopen(path, "re");
  if (!stat) return;
  size_t length = fread(text, 1, sizeof text - 1, stat);
  fclose(stat);
  for (size_t i = 0; i < length; i++)
    if (text[i] == ')') name_end = text + i;
  long long t[4], pages;
  if (!name_end || sscanf(name_end,
                          ") %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld"
                          " %*s %*s %*s %*s %*s %*s %lld",
                          &t[0], &t[1], &t[2], &t[3], &pages) != 5)
    return;
  sum->cpu_ms += (t[0] + t[1] + t[2] + t[3]) * 1000 / sysconf(_SC_CLK_TCK);
  sum->bytes += pages * sysconf(_SC_PAGESIZE);
}

/* Parents first: a child that is waited for meanwhile is missed once, and never counted twice. */
static void add_tree(long pid, int depth, struct counts *sum) {
  char path[NAME_MAX + 64];
  add_process(pid, sum);
  snprintf(path, sizeof path, "/proc/%ld/task", pid);
  DIR *threads = depth < DEEPEST ? opendir(path) : NULL;
  if (!threads) return;
  for (struct dirent *thread; (thread = readdir(threads));) {
    snprintf(path, sizeof path, "/proc/%ld/task/%s/children", pid, thread->d_name);
    FILE *children = fopen(path, "re");
    if (!children) continue;
    for (long child; fscanf(children, "%ld", &child) == 1;) add_tree(child, depth + 1, sum);
    fclose(children);
  }
  closedir(threads);
}

/* The counts never fall, so each text covers the one before. */
static void write_counts(struct counts now) {
  most = (struct counts){larger(most.cpu_ms, now.cpu_ms), larger(most.bytes, now.bytes)};
  char text[80];
  int length = snprintf(text, sizeof text, "cpuMillis=%lld\npeakBytes=%lld\n",
                        larger(most.cpu_ms, 1), most.bytes);
  if (record >= 0 && lseek(record, offset, SEEK_SET) >= 0) write_all(record, text, (size_t)length);
}

void usage_start(const char *name) {
  record = report_reopen(name);
  if (record < 0) return;
  offset = lseek(record, 0, SEEK_END);
  began = now_ms();
  next_sample = began + SHORTEST_PAUSE_MS;
}

/* Adds a line to the record, ahead of the counts. */
void usage_note(const char *line) {
  if (record < 0 || pwrite(record, line, strlen(line), offset) < 0) return;
  offset += (off_t)strlen(line);
  write_counts(most);
}

long long usage_sample_if_due(void) {
  if (now_ms() < next_sample) return next_sample;
  struct counts now = {reaped.cpu_ms, 0};
  if (supervision.workload) add_tree(supervision.workload, 0, &now);
  if (supervision.service) add_tree(supervision.service, 0, &now);
  write_counts(now);
  long long pause = larger((now_ms() - began) / 10, SHORTEST_PAUSE_MS);
  return next_sample = now_ms() + (pause < LONGEST_PAUSE_MS ? pause : LONGEST_PAUSE_MS);
}

long long cpu_ms(const struct rusage *child) {
  return (child->ru_utime.tv_sec + child->ru_stime.tv_sec) * 1000LL +
         (child->ru_utime.tv_usec + child->ru_stime.tv_usec) / 1000;
}

void usage_reaped(const struct rusage *child) {
  reaped.cpu_ms += cpu_ms(child);
  reaped.bytes = child->ru_maxrss * 1024LL;
  write_counts(reaped);
}
