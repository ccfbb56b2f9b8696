/*
 * interleave ROUNDS COMMAND [+ COMMAND]...
 *
 * Runs the commands in turn, round after round, so that a busy machine slows them alike. Prints a
 * line for each: its median milliseconds, and the peak kilobytes of its largest process.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_COMMANDS = 8, MAX_ROUNDS = 1000 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static double run(char **command, long *peak) {
  double start = now();
  if (fork() == 0) {
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    execvp(command[0], command);
    _exit(127);
  }
  int status;
  struct rusage usage;
  if (wait3(&status, 0, &usage) < 0 || status != 0) {
    fprintf(stderr, "%s failed\n", command[0]);
    exit(1);
  }
  if (usage.ru_maxrss > *peak) *peak = usage.ru_maxrss;
  return now() - start;
}

static int ascending(const void *a, const void *b) {
  return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

int main(int argc, char **argv) {
  static double millis[MAX_COMMANDS][MAX_ROUNDS];
  long peak[MAX_COMMANDS] = {0};
  char **commands[MAX_COMMANDS] = {argv + 2};
  int count = 1, rounds = argc > 2 ? atoi(argv[1]) : 0;
  if (rounds < 1 || rounds > MAX_ROUNDS) return 2;
  for (int i = 2; i < argc && count < MAX_COMMANDS; i++) {
    if (strcmp(argv[i], "+") != 0) continue;
    argv[i] = NULL;
    commands[count++] = argv + i + 1;
  }
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < count; i++) millis[i][round] = run(commands[i], &peak[i]);
  for (int i = 0; i < count; i++) {
    qsort(millis[i], rounds, sizeof(double), ascending);
    printf("%.1f %ld\n", millis[i][rounds / 2], peak[i]);
  }
}
