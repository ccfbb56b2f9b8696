/*
 * Where tasks must know of each other, every supervisor holds a connection to rank 0's. A task sends
 * the token and whether its end counts towards completion. After that a message either way is one
 * byte and a number. A connection that closes before ENDED_WELL or COMPLETE is a failure.
 */
#include "launcher.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum { TOKEN_BYTES = 16, MESSAGE_BYTES = 5, ROOM_FOR_STRANGERS = 64 };
enum { SIGNALS, LINE, FIRST_PEER }; /* LINE is rank 0's listener, or the connection to it */
enum peer { STRANGER, MEMBER = 'm', DECIDER = 'd' };

static struct pollfd two[FIRST_PEER] = {{.fd = -1}, {.fd = -1}}, *watched = two;
static char *peers, greeting[TOKEN_BYTES + 1] = {[TOKEN_BYTES] = MEMBER};
static int count = FIRST_PEER, capacity, absent, members, deciders;
static long long join_by;
static bool complete;

static void watch(int slot, int fd) { watched[slot] = (struct pollfd){.fd = fd, .events = POLLIN}; }

static void send_message(int fd, enum message message, long number) {
  char bytes[MESSAGE_BYTES] = {(char)message};
  memcpy(bytes + 1, &(uint32_t){htonl((uint32_t)number)}, 4);
  send(fd, bytes, sizeof bytes, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* Says what the end of the connection means, if it has ended. */
static enum news receive(int fd, enum message *message, long *number) {
  char bytes[MESSAGE_BYTES];
  uint32_t sent;
  ssize_t got = recv(fd, bytes, sizeof bytes, MSG_WAITALL);
  if (got != sizeof bytes) return got < 0 && errno != ECONNRESET ? LOST : BROKEN;
  memcpy(&sent, bytes + 1, 4);
  *message = (enum message)bytes[0];
  *number = (int32_t)ntohl(sent);
  return NO_NEWS;
}

int lifeline_tell_all(enum message message) {
  for (int slot = FIRST_PEER; slot < count; slot++)
    if (peers[slot] != STRANGER) send_message(watched[slot].fd, message, 0);
  return members;
}

void lifeline_tell_rank_0(enum message message, long number) {
  send_message(watched[LINE].fd, message, number);
}

void lifeline_decides(void) { greeting[TOKEN_BYTES] = DECIDER; }

int lifeline_listen(const char *token, bool loopback, int tasks, int deciding, int seconds) {
  memcpy(greeting, token, TOKEN_BYTES);
  absent = tasks - 1;
  deciders = deciding;
  join_by = now_ms() + seconds * 1000LL;
  capacity = FIRST_PEER + tasks + ROOM_FOR_STRANGERS;
  watched = allocate((size_t)capacity, sizeof *watched);
  peers = allocate((size_t)capacity, 1);

  struct sockaddr_in6 address = {.sin6_family = AF_INET6}; /* the port lies as in sockaddr_in */
  int fd = loopback ? -1 : socket(AF_INET6, SOCK_STREAM | SOCK_NONBLOCK, 0);
  if (fd >= 0) {
    setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
  } else {
    fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    struct sockaddr_in v4 = {.sin_family = AF_INET,
                             .sin_addr.s_addr = htonl(loopback ? INADDR_LOOPBACK : INADDR_ANY)};
    memcpy(&address, &v4, sizeof v4);
  }
  socklen_t size = sizeof address;
  if (bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, tasks + SOMAXCONN) != 0 ||
      getsockname(fd, (struct sockaddr *)&address, &size) != 0)
    die("cannot listen for the other tasks");
  watch(LINE, private_fd(fd));
  return ntohs(address.sin6_port);
}

void lifeline_join(const char *token, const char *host, int port, int seconds) {
  memcpy(greeting, token, TOKEN_BYTES);
  struct sockaddr_in v4 = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
  struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = v4.sin_port};
  bool six = inet_pton(AF_INET6, host, &v6.sin6_addr) == 1;
  inet_pton(AF_INET, host, &v4.sin_addr);
  int fd = private_fd(socket(six ? AF_INET6 : AF_INET, SOCK_STREAM, 0));
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = seconds},
             sizeof(struct timeval));
  if (connect(fd, six ? (struct sockaddr *)&v6 : (struct sockaddr *)&v4,
              six ? sizeof v6 : sizeof v4) != 0 ||
      send(fd, greeting, sizeof greeting, MSG_NOSIGNAL) < 0)
    die(JOIN("cannot reach rank 0 at ", host, " port ", decimal(port)));
  lease_connection(fd);
  watch(LINE, fd);
}

static void drop(int slot) {
  close(watched[slot].fd);
  watched[slot] = watched[--count];
  peers[slot] = peers[count];
}

void lifeline_break(void) {
  while (count > FIRST_PEER) drop(count - 1);
  close(watched[LINE].fd);
  watched[LINE].fd = -1;
  absent = members = 0;
}

static enum news decider_ended(void) {
  if (--deciders != 0) return NO_NEWS;
  complete = true;
  lifeline_tell_all(COMPLETE);
  return COMPLETED;
}

static enum news hear_stranger(int slot) {
  char said[sizeof greeting];
  if (recv(watched[slot].fd, said, sizeof said, MSG_DONTWAIT) != sizeof said ||
      memcmp(said, greeting, TOKEN_BYTES) != 0) {
    drop(slot);
    return NO_NEWS;
  }
  peers[slot] = said[TOKEN_BYTES];
  absent--;
  members++;
  if (complete) send_message(watched[slot].fd, COMPLETE, 0);
  return NO_NEWS;
}

static enum news hear_member(int slot) {
  enum message message = ENDED_WELL;
  long number = 0;
  enum news end = receive(watched[slot].fd, &message, &number);
  if (end == NO_NEWS) watchdog_hear(message, number);
  if (message != ENDED_WELL) return NO_NEWS;
  bool decider = peers[slot] == DECIDER;
  drop(slot);
  members--;
  return end == NO_NEWS && decider ? decider_ended() : end;
}

static void admit(void) {
  if (count == capacity) {
    char *stranger = memchr(peers + FIRST_PEER, STRANGER, (size_t)(count - FIRST_PEER));
    drop(stranger ? (int)(stranger - peers) : count - 1);
  }
  int fd = accept4(watched[LINE].fd, NULL, NULL, SOCK_CLOEXEC);
  if (fd >= 0) {
    lease_connection(fd);
    peers[count] = STRANGER;
    watch(count++, fd);
  } else if (errno == EMFILE) { /* the workload has started, and keeps the limit it was given */
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur == limit.rlim_max) die("rank 0 needs a descriptor for each task");
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

static enum news hear_rank_0(void) {
  enum message message = COMPLETE;
  long number = 0;
  enum news end = receive(watched[LINE].fd, &message, &number);
  if (end != NO_NEWS) return end;
  if (message == COMPLETE) {
    watched[LINE].events = 0;
    return COMPLETED;
  }
  watchdog_hear(message, number);
  return message == STOP ? HUNG : NO_NEWS;
}

/* Sleeps until there is a signal, news of another task, or the time `until` has come. */
enum news lifeline_wait(int signals, long long until) {
  if (absent > 0 && join_by < until) until = join_by;
  long long left = until - now_ms();
  watch(SIGNALS, signals);
  int ready = poll(watched, (nfds_t)count, left < 0 ? 0 : left > INT_MAX ? -1 : (int)left);
  if (!peers) return watched[LINE].revents ? hear_rank_0() : NO_NEWS;

  for (int slot = count - 1; slot >= FIRST_PEER; slot--) {
    if (!watched[slot].revents) continue;
    enum news news = peers[slot] == STRANGER ? hear_stranger(slot) : hear_member(slot);
    if (news != NO_NEWS) return news;
  }
  if (watched[LINE].revents) admit();
  errno = ETIMEDOUT;
  if (ready == 0 && absent > 0 && now_ms() >= join_by)
    die(JOIN("waiting for ", decimal(absent), " of the tasks to connect to rank 0"));
  return NO_NEWS;
}

enum news lifeline_task_ended(bool well) {
  if (!well) return BROKEN;
  if (peers) return greeting[TOKEN_BYTES] == DECIDER ? decider_ended() : NO_NEWS;
  if (watched[LINE].fd >= 0) lifeline_tell_rank_0(ENDED_WELL, watchdog_last_age());
  return NO_NEWS;
}

bool lifeline_others_running(bool stopping) { return members > 0 || (absent > 0 && !stopping); }
