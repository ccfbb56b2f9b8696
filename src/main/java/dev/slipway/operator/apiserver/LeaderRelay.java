package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNull;

import dev.slipway.operator.Leadership;
import dev.slipway.operator.logins.AccessRegistry;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Passes a request on to the leader, which alone has the namespaces' own logins. */
@Singleton
final class LeaderRelay {
  /** Names the user, on a request from another replica. */
  static final String USER_HEADER = "Slipway-User";

  private static final Duration ELECTION = Duration.ofSeconds(45);
  private static final int CONNECT_MILLIS = 3000;

  private final AccessRegistry registry;
  private final Leadership leadership;
  private volatile @Nullable SSLContext context;

  LeaderRelay(AccessRegistry registry, Leadership leadership) {
    this.registry = registry;
    this.leadership = leadership;
  }

  /** The replicas share one certificate, and show it to each other. */
  void use(ServingCertificate shared) throws GeneralSecurityException, IOException {
    context = shared.context(shared.certificate());
  }

  /** Returns false if the request is this replica's to answer. It waits out a change of leader. */
  boolean passesOn(String namespace, Exchange exchange, String user) throws IOException {
    Instant deadline = Instant.now().plus(ELECTION);
    while (!leadership.leads() && registry.hasSelfService(namespace)) {
      // One that has been passed on already has reached a replica at a former leader's address.
      Socket leader = exchange.header(USER_HEADER).isEmpty() ? connect() : null;
      if (leader != null) {
        try (leader) {
          exchange.passTo(leader, user);
        }
        return true;
      }
      if (Instant.now().isAfter(deadline)) {
        throw new ApiError(
            ApiError.Reason.ServiceUnavailable, "no replica of the operator leads: try again");
      }
      LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
    }
    return false;
  }

  private @Nullable Socket connect() throws IOException {
    Optional<InetSocketAddress> address = leadership.address();
    SSLSocket socket = (SSLSocket) requireNonNull(context).getSocketFactory().createSocket();
    try {
      socket.connect(address.orElseThrow(ConnectException::new), CONNECT_MILLIS);
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(CONNECT_MILLIS);
      socket.startHandshake();
      socket.setSoTimeout(0);
      return socket;
    } catch (IOException e) {
      socket.close();
      return null;
    }
  }
}
