package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJob;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.remote.BlockingCondition;
import dev.slipway.run.ElementStates;
import dev.slipway.site.sessions.Allocation;
import dev.slipway.slurm.IndexSet;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The subresources that answer at once: {@code top}, and those that signal or stop a job. */
final class Controls {
  // Linux's, in the order of their numbers. scancel knows only some of the names.
  private static final List<String> SIGNALS =
      List.of(
          "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
              .split(" ", -1));
  private static final int LAST_SIGNAL = 64;

  private Controls() {}

  static void top(Target target, Exchange exchange) throws IOException {
    exchange.reply(Map.of("ranks", target.allocation(exchange.number("index")).measure()));
  }

  static void restart(Target target, Exchange exchange) throws IOException {
    SlurmJobStatus status = target.status();
    if (status.array() != null) {
      throw new ApiError(
          ApiError.Reason.Conflict,
          target.name() + " is an array: to restart its elements, suspend it and resume it");
    }
    if (status.phase() != Phase.Running) {
      throw target.notRunning();
    }
    int attempt = requireNonNullElse(status.restarts(), 0);
    target.annotate(SlurmJob.RESTART, Integer.toString(attempt));
    exchange.succeed("is restarting; attempt " + attempt + " is being stopped");
  }

  static void cancelElements(Target target, Exchange exchange) throws IOException {
    IndexSet chosen = IndexSet.parse(requireNonNullElse(exchange.text("index"), ""));
    Allocation allocation = target.allocation(null);
    SlurmJobStatus.Elements elements = target.status().array();
    if (elements == null) {
      throw new ApiError(
          ApiError.Reason.Conflict, target.name() + " is no array: leave out --index");
    }
    IndexSet live = IndexSet.EMPTY;
    if (target.isPacked()) {
      ElementStates states = target.packedElements((worker, entry) -> {});
      live = states.pending().plus(states.running());
    } else {
      for (String listed : Arrays.asList(elements.pending(), elements.running())) {
        live = listed == null ? live : live.plus(IndexSet.parse(listed));
      }
    }
    IndexSet cancelled = chosen.intersect(live);
    if (cancelled.isEmpty()) {
      throw new ApiError(
          ApiError.Reason.Conflict, target.name() + " has no waiting or running element " + chosen);
    }
    if (target.isPacked()) {
      allocation.cancelPacked(cancelled);
    } else {
      allocation.cancel(cancelled);
    }
    exchange.succeed("element " + cancelled + " cancelled");
  }

  static void signal(Target target, Exchange exchange) throws IOException {
    if (exchange.text("action") != null) {
      throw new IllegalArgumentException(
          "restart and cancel --index have subresources of their own: upgrade kubectl slurm");
    }
    String name = requireNonNullElse(exchange.text("signal"), "");
    String number = Integer.toString(signalNumber(name));
    target.allocation(exchange.number("index")).signal(number, exchange.flag("batch"));
    exchange.succeed("signalled with " + name);
  }

  /** The reconciler does the rest, so this works on a standby, and before submission too. */
  static void cancel(Target target, Exchange exchange, String user) throws IOException {
    if (target.status().finished()) {
      exchange.succeed("has already ended");
    } else {
      target.annotate(SlurmJob.CANCEL, user);
      BlockingCondition blocker = target.blocker();
      exchange.succeed(
          blocker == null
              ? "cancelled"
              : "is not cancelled yet; that is pending. " + blocker.message());
    }
  }

  static int signalNumber(String text) {
    int number =
        text.matches("\\d\\d?")
            ? Integer.parseInt(text)
            : SIGNALS.indexOf(text.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "")) + 1;
    if (number < 1 || number > LAST_SIGNAL) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a signal: write a name such as USR2, or a number up to 64");
    }
    return number;
  }
}
