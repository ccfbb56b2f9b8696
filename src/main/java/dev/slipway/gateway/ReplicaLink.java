package dev.slipway.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.run.JobDirectory;
import dev.slipway.service.Route;
import dev.slipway.site.Transport;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.sessions.Allocation;
import dev.slipway.site.sessions.ExecSession;
import dev.slipway.site.sessions.LoginAccess;
import dev.slipway.transfer.tunnel.Multiplexer;
import io.vertx.core.net.ProxyOptions;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a tunnel to one replica, and lets the callers at its door in. */
final class ReplicaLink implements Closeable {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  /** The other end speaks every second. */
  private static final Duration SUSPECT_SILENCE = Duration.ofSeconds(5);

  private final GatewayLogins logins;
  private final Door door = new Door();
  private final Thread keeper = new Thread(this::keep, "slipway-link");
  private volatile Route.Backend backend;
  private volatile @Nullable Multiplexer tunnel;
  private volatile String trouble = "the gateway is connecting to it";

  ReplicaLink(Route.Backend backend, GatewayLogins logins) throws IOException {
    this.backend = backend;
    this.logins = logins;
  }

  void start() {
    keeper.start();
    new Thread(() -> door.serve(this::receive), "slipway-door").start();
  }

  /** It counts from the next connection on. */
  void follow(Route.Backend changed) {
    backend = changed;
  }

  ProxyOptions proxy() {
    return door.proxy();
  }

  boolean isUp() {
    Multiplexer current = tunnel;
    return current != null && current.silence().compareTo(SUSPECT_SILENCE) < 0;
  }

  /** Why the tunnel or a connection last failed. */
  String trouble() {
    return trouble;
  }

  @Override
  public void close() throws IOException {
    door.close();
    keeper.interrupt();
  }

  private void keep() {
    Duration pause = FIRST_PAUSE;
    try {
      while (door.isOpen()) {
        Instant began = Instant.now();
        trouble = requireNonNullElse(carry(backend).getMessage(), "the tunnel has ended");
        // Each try is a login and a step of Slurm's.
        pause =
            began.plus(LONGEST_PAUSE).isBefore(Instant.now())
                ? FIRST_PAUSE
                : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        Thread.sleep(pause.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private IOException carry(Route.Backend to) throws InterruptedException {
    Route.Entrance entrance = to.entrance();
    try (Transport transport = logins.connect(entrance)) {
      Gate gate =
          new Gate(transport, entrance.ssh() != null, entrance.slurmCluster(), Gate.PATIENCE);
      Allocation job =
          new Allocation(
              new LoginAccess(gate), JobDirectory.at(to.directory()), to.jobId(), null, false);
      try (ExecSession session = job.forward(0, entrance.initDir())) {
        Multiplexer opened = new Multiplexer(session.stdout(), session.stdin());
        tunnel = opened;
        return opened.run();
      }
    } catch (IOException e) {
      return e;
    } finally {
      tunnel = null;
    }
  }

  private void receive(SocketChannel caller) throws IOException {
    Multiplexer current = tunnel;
    if (current == null) {
      throw new ConnectException("there is no tunnel");
    }
    current.open(
        caller,
        Multiplexer.SERVICE,
        refusal -> {
          trouble = requireNonNullElse(refusal, trouble);
          Door.reply(caller, refusal == null);
        });
  }
}
