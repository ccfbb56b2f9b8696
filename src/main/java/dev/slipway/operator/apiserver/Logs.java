package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.api.Phase;
import dev.slipway.api.SlurmJobStatus;
import dev.slipway.site.LoginException;
import dev.slipway.site.sessions.LogChoice;
import dev.slipway.site.sessions.LogReader;
import dev.slipway.site.sessions.LogResumption;
import dev.slipway.slurm.IndexSet;
import dev.slipway.transfer.stream.Frame;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** The subresource {@code log}. */
final class Logs {
  private static final Duration FIRST_PASS = Duration.ofMillis(20);
  private static final Duration BUSY_PASS = Duration.ofMillis(200);
  private static final Duration SLOWEST_PASS = Duration.ofSeconds(2);
  private static final Duration QUEUE_POLL = Duration.ofMillis(500);
  private static final Duration EAGER_POLL = Duration.ofMillis(100);
  private static final int EAGER_LOOKS = 40;
  private static final Duration STARTING = Duration.ofSeconds(10);
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

  private final Exchange exchange;
  private final LogChoice choice;
  private Target target;
  private long looks;
  private String told = "";

  Logs(Target target, Exchange exchange) {
    this.target = target;
    this.exchange = exchange;
    this.choice =
        new LogChoice(
            exchange.number("rank"),
            exchange.text("role"),
            exchange.text("index") == null
                ? null
                : IndexSet.parse(requireNonNull(exchange.text("index"))),
            exchange.number("attempt"),
            exchange.number("tail"),
            exchange.text("prefix") == null ? null : exchange.flag("prefix"));
  }

  void serve() throws IOException {
    if (target.isScript() && (choice.rank() != null || choice.role() != null)) {
      throw new IllegalArgumentException("a script has one output: leave out --rank and --role");
    }
    exchange.stream(this::write);
  }

  private int write(Outlet outlet) throws IOException, InterruptedException {
    while (!target.hasReachedSlurm()) {
      if (target.isOver()) {
        outlet.notice(
            target.name() + " never ran, so it has no logs: " + target.status().message());
        return 0;
      }
      awaitChange(outlet);
    }
    try (Closeable unused = target.access().admitReader()) {
      LogReader reader = new LogReader(target.directory(), target.isScript(), choice, outlet);
      reader = target.isPacked() ? reader.packed() : reader;
      if (exchange.flag("resumable")) {
        reader.resume(resumption(outlet));
      }
      while (mayStillStart() && !reader.hasStarted(target.access().files())) {
        awaitChange(outlet);
      }
      if (exchange.flag("follow")) {
        follow(reader, outlet);
      }
      reader.pass(target.access().files(), true);
      if (!reader.foundAny() && choice.narrows()) {
        throw new ApiError(
            ApiError.Reason.NotFound,
            target.name() + " has no log of that rank, role, index or attempt");
      }
      return 0;
    }
  }

  private LogResumption resumption(Outlet outlet) {
    return new LogResumption(
        LogResumption.offsets(exchange.parameters("from")),
        exchange.text("openLine"),
        exchange.flag("oneTask"),
        outlet.errors(),
        (file, offset) -> outlet.frames().send(Frame.Kind.POSITION, offset + " " + file));
  }

  /** Without --follow, a rank that a running job lacks is not waited for until the job ends. */
  private boolean mayStillStart() {
    if (target.isOver()) {
      return false;
    }
    if (exchange.flag("follow") || target.status().phase() != Phase.Running || !choice.narrows()) {
      return true;
    }
    String started = requireNonNullElse(target.status().startTime(), Instant.now().toString());
    return target.status().array() != null
        || Instant.parse(started).plus(STARTING).isAfter(Instant.now());
  }

  private void awaitChange(Outlet outlet) throws IOException, InterruptedException {
    SlurmJobStatus status = target.status();
    Phase phase = requireNonNullElse(status.phase(), Phase.Pending);
    String reason = requireNonNullElse(status.reason(), phase.name());
    String state = phase + (reason.equals(phase.name()) ? "" : " (" + reason + ")");
    if (phase != Phase.Running && !state.equals(told)) {
      outlet.notice("waiting for " + target.name() + " to start; it is " + state);
      told = state;
    }
    // A job that has just been created, on a cluster with room, starts within a few seconds.
    outlet.pause(++looks <= EAGER_LOOKS ? EAGER_POLL : QUEUE_POLL);
    target = target.refreshed();
  }

  /** Looks less often while nothing is written, and outlasts a login that drops for a while. */
  private void follow(LogReader reader, Outlet outlet) throws IOException, InterruptedException {
    Duration pause = FIRST_PASS;
    Instant lastPass = Instant.now();
    while (!target.isOver()) {
      try {
        boolean moved = reader.pass(target.access().files(), false);
        pause =
            moved
                ? BUSY_PASS
                : Collections.min(List.of(pause.plus(pause.dividedBy(2)), SLOWEST_PASS));
        lastPass = Instant.now();
      } catch (LoginException e) {
        if (e.kind() != LoginException.Kind.UNREACHABLE
            || Instant.now().isAfter(lastPass.plus(LONGEST_OUTAGE))) {
          throw e;
        }
        if (!Objects.equals(e.getMessage(), told)) {
          told = String.valueOf(e.getMessage());
          outlet.notice("waiting for the login node: " + told);
        }
        pause = SLOWEST_PASS;
      }
      outlet.pause(pause);
      target = target.refreshed();
    }
  }
}
