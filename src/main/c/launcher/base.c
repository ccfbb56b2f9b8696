/* Text, descriptors and time, without stdio: the supervisor stays, so it should be small. */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) _exit(OWN_FAILURE);
  return memory;
}

char *join(const char **parts) {
  size_t length = 1;
  for (const char **part = parts; *part; part++) length += strlen(*part);
  char *text = allocate(length, 1), *end = text;
  for (; *parts; parts++) end = stpcpy(end, *parts);
  return text;
}

char *decimal(long number) {
  char digits[24] = {0}, *first = digits + sizeof digits - 1;
  do *--first = (char)('0' + number % 10);
  while (number /= 10);
  return JOIN(first);
}

bool write_all(int fd, const char *bytes, size_t length) {
  while (length > 0) {
    ssize_t written = write(fd, bytes, length);
    if (written < 0) {
      if (errno != EAGAIN) return false;
      poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
      continue;
    }
    bytes += written;
    length -= (size_t)written;
  }
  return true;
}

/* Closed on exec, and never 0, 1 or 2 even if the task was started with those closed. */
int private_fd(int fd) {
  if (fd < 0) return fd;
  int moved = fcntl(fd, F_DUPFD_CLOEXEC, 3);
  if (moved < 0) die("cannot open a descriptor");
  close(fd);
  return moved;
}

void private_pipe(int ends[2]) {
  if (pipe(ends) != 0) die("cannot make a pipe");
  ends[0] = private_fd(ends[0]);
  ends[1] = private_fd(ends[1]);
}

long long larger(long long a, long long b) { return a > b ? a : b; }

size_t count_words(char **words) {
  size_t count = 0;
  while (words[count]) count++;
  return count;
}

long long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}
