/* What stays when something must see the workload end: passes signals on, reaps and records. */
#include "launcher.h"

#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* A container runtime may pass on a copy of a signal that also came directly. */
enum { COPY_WINDOW_MS = 200 };
/* After SIGKILL, what is left of a hung job is left to Slurm. */
enum { GIVE_UP_MS = 2000 };

struct supervision supervision = {.grace_ms = -1};
static struct supervision *const s = &supervision;

static int outcome;         /* the wait status to exit with */
static enum news dismissal; /* why another task's end stopped this one */
static bool warned;         /* SIGTERM or the checkpoint signal has come */
static bool checkpointing, stopping, service_stopping;
static long long kill_workload_at = NEVER, stop_service_at = NEVER, kill_service_at = NEVER;
static long long give_up_at = NEVER, warning_lapses_at = NEVER;

int exit_code(int status) {
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static long long earlier(long long a, long long b) { return a < b ? a : b; }

static void tell(pid_t process, int signal) {
  if (process) kill(process, signal);
}

/* The signals that ask a workload to save or to end are not for whatever wraps it. */
static void tell_workload(int signal) {
  bool routed = signal == SIGTERM || signal == SIGUSR1 || signal == SIGUSR2;
  if (signal == s->checkpoint) handler_check(true);
  if (s->workload && signal == s->checkpoint)
    signal_checkpoint(s->workload);
  else if (s->workload && s->wanted && routed)
    signal_recipients(s->workload, signal);
  else
    tell(s->workload, signal);
}

static void stop_service(void) {
  if (service_stopping) return;
  service_stopping = true;
  tell(s->service, SIGTERM);
  kill_service_at = now_ms() + s->grace_ms;
}

static void stop_workload(int signal) {
  if (stopping) return;
  stopping = true;
  if (signal) tell_workload(signal);
  kill_workload_at = now_ms() + s->grace_ms;
}

static void on_news(enum news news) {
  if (news == NO_NEWS) return;
  if (!dismissal && !warned) dismissal = news;
  if (news == BROKEN || news == LOST) lifeline_break();
  if (news != COMPLETED) stop_service();
  if (news == LOST || (news == BROKEN && s->abrupt && !warned && dismissal != HUNG)) {
    stop_workload(0);
    kill_workload_at = kill_service_at = now_ms();
    return;
  }
  stop_workload(checkpointing ? 0 : news == HUNG && s->checkpoint ? s->checkpoint : SIGTERM);
  if (news != HUNG) return;
  tell(-s->workload, SIGCONT);
  give_up_at = kill_workload_at + GIVE_UP_MS;
}

static void on_signal(int signal) {
  static long long copies_until[NSIG];
  if (signal == SIGTSTP || signal == SIGCONT) watchdog_pause(signal == SIGTSTP);
  if (now_ms() < copies_until[signal]) return;
  if (signal == SIGTERM && s->grace_ms >= 0) {
    report_file("stopped", "");
    stop_workload(checkpointing ? 0 : s->checkpoint ? s->checkpoint : SIGTERM);
    stop_service();
  } else if (signal != s->checkpoint || !(stopping && checkpointing)) {
    tell_workload(signal);
    tell(s->service, signal);
  }
  if (signal == SIGTERM || signal == s->checkpoint) {
    watchdog_hold();
    warned = true;
    checkpointing = s->checkpoint != 0;
    warning_lapses_at = signal == SIGTERM ? NEVER : now_ms() + s->warning_ms;
  }
  /* From now, since a copy may have come while the recipients were being looked for. */
  if (reporting()) copies_until[signal] = now_ms() + COPY_WINDOW_MS;
}

static void end_group(enum party party, pid_t *leader) {
  kill(-*leader, SIGKILL);
  guard_group(party, 0);
  *leader = 0;
}

static void workload_ended(int status) {
  if (status && !dismissal) report_failure(TASK, exit_code(status), NULL);
  if (!stopping) usage_note("state=ended\n");
  if (!outcome && dismissal != COMPLETED && dismissal != HUNG) outcome = status;
  reclaim_terminal(s->workload);
  end_group(TASK, &s->workload);
  on_news(lifeline_task_ended(!outcome || warned));
}

void service_ended(int status) {
  if (s->service) end_group(SERVICE, &s->service);
  if (!status || service_stopping || warned) return;
  report_failure(
      SERVICE, exit_code(status),
      JOIN("the coordinator service failed with exit code ", decimal(exit_code(status))));
  if (!outcome) outcome = status;
  on_news(BROKEN);
}

static void reap(void) {
  int status;
  struct rusage used;
  for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &used)) > 0;) {
    usage_reaped(&used);
    if (pid == s->workload) workload_ended(status);
    if (pid == s->service) service_ended(status);
  }
}

static bool due(long long *time) {
  if (now_ms() < *time) return false;
  *time = NEVER;
  return true;
}

static _Noreturn void finish(void) {
  guard_finish();
  /* Or srun --kill-on-bad-exit would cut the other ranks' checkpoint short. */
  if (warned && reporting()) _exit(0);
  if (WIFSIGNALED(outcome)) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, WTERMSIG(outcome));
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(outcome), SIG_DFL);
    raise(WTERMSIG(outcome));
    sigprocmask(SIG_UNBLOCK, &only, NULL); /* PID 1 survives this */
  }
  _exit(exit_code(outcome));
}

_Noreturn void supervise(void) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  int signals = private_fd(signalfd(-1, &all, SFD_NONBLOCK));
  if (signals < 0) die("cannot watch signals");
  for (;;) {
    if (due(&warning_lapses_at) && s->workload && !stopping) warned = checkpointing = false;
    for (struct signalfd_siginfo got; read(signals, &got, sizeof got) > 0;)
      if (got.ssi_signo != SIGCHLD && got.ssi_pid != (unsigned)getpid())
        on_signal((int)got.ssi_signo);
    reap();
    on_news(lease_step());
    if (!stopping) on_news(watchdog_step());
    if (due(&stop_service_at)) stop_service();
    if (due(&kill_service_at)) tell(-s->service, SIGKILL);
    if (due(&kill_workload_at)) {
      tell(-s->workload, SIGKILL);
      if (warned) lifeline_break();
    }
    if (due(&give_up_at)) {
      outcome = W_EXITCODE(1, 0);
      finish();
    }
    if (!s->workload && !lifeline_others_running(warned)) {
      if (!s->service) finish();
      if (!service_stopping) stop_service_at = earlier(stop_service_at, now_ms() + s->grace_ms);
    }
    long long deadline = earlier(kill_workload_at, earlier(stop_service_at, kill_service_at));
    deadline = earlier(deadline, earlier(lease_due(), stopping ? give_up_at : watchdog_due()));
    deadline = earlier(deadline, earlier(handler_check(false), usage_sample_if_due()));
    enum news news = lifeline_wait(signals, earlier(deadline, warning_lapses_at));
    if (news == LOST && !dismissal && !warned) report_file("cut-off", "");
    on_news(news);
  }
}

/* There will be no workload: stop the service, if there is one, and exit with `status`. */
_Noreturn void abandon(int status) {
  if (!outcome) outcome = status;
  on_news(BROKEN);
  supervise();
}

_Noreturn void interrupted(int signal) {
  if (signal == SIGTERM) {
    report_file("stopped", "");
    warned = true;
  }
  report_failure(TASK, 128 + signal, NULL);
  abandon(W_EXITCODE(0, signal));
}
