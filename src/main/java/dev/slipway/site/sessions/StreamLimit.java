package dev.slipway.site.sessions;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A bounded number of like uses of one login. */
final class StreamLimit {
  private static final int WAIT_SECONDS = 5;

  private final int size;
  private final Semaphore places;
  private final String refusal;

  StreamLimit(int size, String uses) {
    this.size = size;
    this.places = new Semaphore(size, true);
    this.refusal =
        "the login already has %d %s, which is its limit: end one, or try again later"
            .formatted(size, uses);
  }

  boolean inUse() {
    return places.availablePermits() < size;
  }

  /** A place, which is given back by closing it. Short uses end soon, so wait a little for one. */
  Closeable take() throws IOException {
    try {
      if (!places.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
        throw new Refusal(Refusal.Kind.BUSY, refusal);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the operator is stopping");
    }
    AtomicBoolean held = new AtomicBoolean(true);
    return () -> {
      if (held.getAndSet(false)) {
        places.release();
      }
    };
  }
}
