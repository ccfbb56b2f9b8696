package dev.slipway.site.gate;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A login's lasting channels. Opening one reads the account's profile, which may take seconds and
 * may start programs. So there are as few as the work needs, and they are opened in the background
 * while the caller takes whichever is free first.
 */
final class ChannelPool {
  private static final int MOST = 4;
  private static final Duration RENEWAL = Duration.ofMinutes(10);
  private static final Duration IDLE = Duration.ofMinutes(1);

  /** Most requests end sooner than this, so another channel is opened only after it. */
  private static final Duration SHORT_WAIT = Duration.ofMillis(150);

  private final Gate gate;
  private final InstantSource clock;
  private final Map<GateChannel, Instant> expiry = new HashMap<>();
  private final Deque<GateChannel> free = new ArrayDeque<>();
  private @Nullable CompletableFuture<Void> opening;
  private Instant lastUse = Instant.MIN;
  private boolean renewing;

  ChannelPool(Gate gate, InstantSource clock) {
    this.gate = gate;
    this.clock = clock;
  }

  /** A channel, which must be given back or dropped. */
  synchronized GateChannel borrow() throws IOException {
    lastUse = clock.instant();
    long began = System.nanoTime();
    CompletableFuture<Void> awaited = null;
    while (true) {
      dropFree(channel -> !channel.command().isAlive());
      if (!free.isEmpty()) {
        return free.pop();
      }
      if (awaited != null && awaited.isCompletedExceptionally()) {
        throw failureOf(awaited);
      }
      if (expiry.isEmpty() || System.nanoTime() - began >= SHORT_WAIT.toNanos()) {
        awaited = openAnother();
      }
      try {
        wait(SHORT_WAIT.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the operator is stopping");
      }
    }
  }

  synchronized void giveBack(GateChannel channel) {
    lastUse = clock.instant();
    if (Instant.MIN.equals(expiry.get(channel))) {
      drop(channel);
    } else {
      free.push(channel);
      notifyAll();
    }
  }

  synchronized void drop(GateChannel channel) {
    expiry.remove(channel);
    channel.close();
  }

  /** Ends the channels of an idle login, and replaces old ones without leaving it with none. */
  synchronized void tend() {
    Instant now = clock.instant();
    if (now.isAfter(lastUse.plus(IDLE))) {
      dropFree(channel -> true);
      return;
    }
    Predicate<GateChannel> old = channel -> !now.isBefore(requireNonNull(expiry.get(channel)));
    if (free.stream().noneMatch(old)) {
      renewing = false;
    } else if (!free.stream().allMatch(old)
        || expiry.size() >= MOST
        || (renewing && opening == null)) {
      dropFree(old);
    } else {
      renewing = true;
      opening = openAnother();
    }
  }

  /** No later request goes to a channel that is open now. */
  synchronized void renew() {
    dropFree(channel -> true);
    expiry.replaceAll((channel, time) -> Instant.MIN);
  }

  private void dropFree(Predicate<GateChannel> which) {
    List<GateChannel> chosen = free.stream().filter(which).toList();
    free.removeAll(chosen);
    chosen.forEach(this::drop);
  }

  /** The opening that is under way, or null if there is no room for one. */
  private @Nullable CompletableFuture<Void> openAnother() {
    if (opening == null && expiry.size() < MOST) {
      CompletableFuture<Void> outcome = new CompletableFuture<>();
      Thread opener = new Thread(() -> open(outcome), "slipway-open");
      opener.setDaemon(true);
      opening = outcome;
      opener.start();
    }
    return opening;
  }

  private void open(CompletableFuture<Void> outcome) {
    GateChannel channel = null;
    try {
      channel = gate.open(Gate.Mode.JOBS, null);
    } catch (IOException | RuntimeException e) {
      outcome.completeExceptionally(e);
    }
    opened(channel);
  }

  private synchronized void opened(@Nullable GateChannel channel) {
    opening = null;
    if (channel != null) {
      expiry.put(channel, clock.instant().plus(RENEWAL));
      free.push(channel);
    }
    notifyAll();
  }

  private static IOException failureOf(CompletableFuture<Void> failed) {
    Throwable cause = failed.handle((nothing, failure) -> failure).join();
    return cause instanceof IOException known ? known : new IOException(cause);
  }
}
