/*
 * The static launcher holds the task's process while a JVM, its child, decides what to do. It
 * carries out the JVM's orders (see Launcher.java), and then becomes the workload or supervises it.
 */
#pragma once
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { OWN_FAILURE = 125, CANNOT_RUN = 126, NOT_FOUND = 127 };

#define NEVER LLONG_MAX

/* base.c: text, descriptors and time. */
#define JOIN(...) join((const char *[]){__VA_ARGS__, NULL})
char *join(const char **parts);
char *decimal(long number);
void *allocate(size_t count, size_t size);
bool write_all(int fd, const char *bytes, size_t length);
int private_fd(int fd);
void private_pipe(int ends[2]);
long long now_ms(void);
long long larger(long long a, long long b);
size_t count_words(char **words);

/* inherited.c: the signal state that the workload must get back. */
void inherited_save(void);
void inherited_restore(void);
bool inherited_ends_process(int signal);
int first_unused_fd(void);

/* jvm.c: the child that decides, and the conversation with it. */
struct jvm {
  pid_t pid;
  int orders, replies;
  int announcement; /* the end of a pipe that a service writes its address to */
};
struct jvm jvm_start(void);
void jvm_end(struct jvm *jvm);
void jvm_tell(const struct jvm *jvm, char **words);
void tell_and_free(const struct jvm *jvm, char **words);
char **jvm_next_order(const struct jvm *jvm);

/* report.c: files under --report, and the launcher's own last words. */
enum party { TASK, SERVICE, PARTIES };
void report_into(const char *directory, const char *unique);
void report_describe(enum party party, const char *lines);
bool reporting(void);
void report_file(const char *name, const char *text);
int report_reopen(const char *name);
void report_failure(enum party party, int code, const char *message);
void report_keep_stderr(void);
_Noreturn void die(const char *what);

/* guard.c: output files, and the process that tidies up even after SIGKILL. */
void guard_start(int not_its_fd);
void guard_group(enum party party, pid_t group);
int guard_output(enum party party, const char *path, const char *scratch);
void guard_socket(const char *path);
void guard_finish(void);

/* child.c: the workload and the service. */
_Noreturn void become(enum party party, char **argv, char **envp);
pid_t start_workload(char **argv, char **envp);
pid_t start_service(char **argv, char **envp, int output, int announcement, int announcement_as);
void reclaim_terminal(pid_t workload);

/* ask.c: running the init again. */
#define ASK(...) ask((char *[]){"slipway-init", __VA_ARGS__, NULL})
char *ask(char **argv);
pid_t start_init(char **argv, char **envp, int output);
bool succeeds_by(pid_t child, long long deadline);

/* job.c: the processes and signals of `slipway-init job`. */
_Noreturn void serve_job(struct jvm *jvm, char **argv);

/* worker.c: the elements of `slipway-init job-work`. */
_Noreturn void serve_worker(struct jvm *jvm);

/* signals.c */
void signal_recipients(pid_t workload, int signal);
void signal_checkpoint(pid_t workload);
void handler_check_start(char **words);
long long handler_check(bool signal_has_come); /* returns when it is next due */

/* lifeline.c: how supervisors learn that other tasks have ended. */
enum news { NO_NEWS, COMPLETED, BROKEN, LOST, HUNG };
enum message { ENDED_WELL, AGE, EXAMINED, /* from rank 0: */ COMPLETE, ASK_AGE, EXAMINE, STOP };
int lifeline_listen(const char *token, bool loopback, int tasks, int deciders, int seconds);
void lifeline_join(const char *token, const char *address, int port, int seconds);
void lifeline_decides(void);
enum news lifeline_wait(int signals, long long until);
enum news lifeline_task_ended(bool well);
int lifeline_tell_all(enum message message); /* returns how many */
void lifeline_tell_rank_0(enum message message, long number);
void lifeline_break(void);
bool lifeline_others_running(bool stopping);

/* relay.c */
_Noreturn void relay(const char *pid_file, char **argv);

/* lease.c */
void lease_start(int seconds, const char *record, const char *name, bool by_network);
void lease_connection(int fd);
enum news lease_step(void);
long long lease_due(void);

/* progress.c */
void progress_start(char *pattern, long longest_silence);
long progress_tick(void);
long progress_age(void);

/* watchdog.c. Times are in seconds. */
struct watchdog {
  bool judges;
  long silence, start, hold;
  char *pattern, **diagnose, **environment;
};
void watchdog_set(struct watchdog settings);
void watchdog_start(char **environment);
void watchdog_pause(bool paused);
void watchdog_hold(void);
long watchdog_last_age(void);
void watchdog_hear(enum message message, long number);
enum news watchdog_step(void);
long long watchdog_due(void);

/* usage.c: what the task has used. */
struct rusage;
void usage_start(const char *record);
long long usage_sample_if_due(void); /* returns when it is next due */
void usage_note(const char *line);
long long cpu_ms(const struct rusage *child);
void usage_reaped(const struct rusage *child);

/* supervisor.c */
struct supervision {
  bool wanted;
  int grace_ms;   /* negative: SIGTERM is only passed on */
  int checkpoint; /* a signal, or 0 */
  int or_else;    /* what a task gets in its place if it handles only this one, or 0 */
  int warning_ms; /* for so long that signal foretells the task's end */
  pid_t workload, service;
  bool traceable; /* by what the supervisor starts */
  bool abrupt;    /* another task's failure kills this one at once, as srun would */
};
extern struct supervision supervision;
int exit_code(int status);
void service_ended(int status);
_Noreturn void supervise(void);
_Noreturn void abandon(int status);
_Noreturn void interrupted(int signal);
