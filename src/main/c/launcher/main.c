/* Carries out the JVM's orders until one of them ends the set-up. Launcher.java documents each. */
#include "launcher.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static struct jvm jvm;
static char **environment;
static int service_output = -1, service_status;

static void end_set_up(void) {
  jvm_end(&jvm);
  sigset_t child; /* the JVM's SIGCHLD is not for the workload */
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  sigtimedwait(&child, NULL, &(struct timespec){0, 0});
}

static _Noreturn void fail(enum party party, int code, const char *message) {
  end_set_up();
  report_failure(party, code, message);
  abandon(W_EXITCODE(code, 0));
}

static void print(char **order) {
  if (!write_all(atoi(order[1]), order[2], strlen(order[2])) && atoi(order[1]) == STDOUT_FILENO) {
    inherited_restore(); /* a pending SIGPIPE ends it quietly, as it would any other program */
    die("cannot write to standard output");
  }
  free(order[0]);
}

static void redirect(enum party party, const char *path, const char *scratch) {
  int output = guard_output(party, path, scratch);
  if (party == SERVICE) {
    service_output = output;
    return;
  }
  report_keep_stderr();
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  close(output);
}

static _Noreturn void run(const char *record, const char *lines, char **argv) {
  end_set_up();
  if (!supervision.wanted && getpid() != 1) become(TASK, argv, environment);
  if (service_status) {
    service_ended(service_status);
    abandon(service_status);
  }
  watchdog_start(environment);
  supervision.workload = start_workload(argv, environment);
  report_file(record, JOIN("pid=", decimal(supervision.workload), "\n", lines));
  usage_start(record);
  supervise();
}

static void obey(char **order) {
#define IS(verb) (strcmp(order[0], verb) == 0)
#define NUMBER(index) atoi(order[index])
  if (IS("print")) {
    print(order);
  } else if (IS("report")) {
    report_into(order[1], order[2]);
  } else if (IS("describe")) {
    report_describe(NUMBER(1), order[2]);
  } else if (IS("supervise")) {
    supervision = (struct supervision){.wanted = true,
                                       .grace_ms = NUMBER(1) * 1000,
                                       .checkpoint = NUMBER(2),
                                       .or_else = NUMBER(3),
                                       .warning_ms = NUMBER(4) * 1000};
    guard_start(jvm.announcement);
  } else if (IS("watch")) {
    watchdog_set(
        (struct watchdog){NUMBER(1), NUMBER(2), NUMBER(3), NUMBER(4), order[5], order + 6, NULL});
    supervision.traceable = order[6] != NULL;
    supervision.abrupt = true;
  } else if (IS("lease")) {
    lease_start(NUMBER(1), order[2], order[3], NUMBER(4));
    supervision.abrupt |= NUMBER(4);
  } else if (IS("check-handler")) {
    handler_check_start(order + 1);
  } else if (IS("output")) {
    redirect(NUMBER(1), order[2], order[3]);
  } else if (IS("socket")) {
    guard_socket(order[1]);
  } else if (IS("enter")) {
    if (chdir(order[1]) != 0) die(JOIN("working directory \"", order[1], "\""));
  } else if (IS("environment")) {
    environment = order + 1;
  } else if (IS("service")) {
    supervision.service =
        start_service(order + 2, environment, service_output, jvm.announcement, NUMBER(1));
    close(jvm.announcement);
  } else if (IS("decide")) {
    lifeline_decides();
  } else if (IS("listen")) {
    int port = lifeline_listen(order[1], NUMBER(2), NUMBER(3), NUMBER(4), NUMBER(5));
    jvm_tell(&jvm, (char *[]){decimal(port), NULL});
  } else if (IS("join")) {
    lifeline_join(order[1], order[2], NUMBER(3), NUMBER(4));
  } else if (IS("run")) {
    run(order[1], order[2], order + 3);
  } else if (IS("fail")) {
    fail(NUMBER(1), NUMBER(2), order[3]);
  } else if (IS("exit")) {
    end_set_up();
    _exit(NUMBER(1));
  }
}

static void on_signal(int signals) {
  struct signalfd_siginfo got;
  if (read(signals, &got, sizeof got) <= 0) return;
  if (got.ssi_signo != SIGCHLD) {
    end_set_up();
    interrupted((int)got.ssi_signo);
  }
  if (supervision.service && waitpid(supervision.service, &service_status, WNOHANG) > 0) {
    service_ended(0); /* whether that is a failure, and which, depends on whether it was ready */
    jvm_tell(&jvm, (char *[]){decimal(exit_code(service_status)), NULL});
  }
}

/* Signals that ask a process to end do so during the set-up; the others wait for the workload. */
static int watch_signals(void) {
  static const int ENDING[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGCHLD);
  for (size_t i = 0; i < sizeof ENDING / sizeof *ENDING; i++)
    if (inherited_ends_process(ENDING[i])) sigaddset(&set, ENDING[i]);
  return private_fd(signalfd(-1, &set, SFD_NONBLOCK));
}

int main(int argc, char **argv) {
  inherited_save();
  if (argc > 3 && strcmp(argv[1], "relay") == 0) relay(argv[2], argv + 3);
  jvm = jvm_start();
  char *directory = getcwd(NULL, 0), host[256] = {0};
  gethostname(host, sizeof host - 1);
  jvm_tell(&jvm, (char *[]){decimal(getpid()), decimal(getuid()), host, directory ? directory : "",
                            decimal(first_unused_fd()), NULL});
  jvm_tell(&jvm, argv + (argc > 0));
  jvm_tell(&jvm, environ);
  if (argc > 2 && strcmp(argv[1], "job-work") == 0) serve_worker(&jvm);
  if (argc > 2 && strncmp(argv[1], "job", 3) == 0) serve_job(&jvm, argv);

  struct pollfd watched[] = {{.fd = jvm.orders, .events = POLLIN},
                             {.fd = watch_signals(), .events = POLLIN}};
  for (;;) {
    poll(watched, 2, -1);
    if (watched[1].revents) on_signal(watched[1].fd);
    if (!watched[0].revents) continue;
    char **order = jvm_next_order(&jvm);
    if (!order)
      fail(TASK, OWN_FAILURE,
           "the JVM ended without an answer; are memory and process limits too low?");
    obey(order);
  }
}
