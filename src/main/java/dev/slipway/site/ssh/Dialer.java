package dev.slipway.site.ssh;

import dev.slipway.site.LoginException;
import dev.slipway.site.LoginException.Kind;
import java.io.IOException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.future.CancelOption;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** Makes one login's connections: through its jump hosts, to the first login node that answers. */
final class Dialer implements AutoCloseable {
  private static final SshdSocketAddress ANY_LOOPBACK_PORT = new SshdSocketAddress("127.0.0.1", 0);

  private final List<Hop> hosts;
  private final List<Hop> jumps;
  private final PinnedKeys pinned;
  private final Authenticator authenticator;
  private final SshTimeouts timeouts;
  private final SshClient client = SshClient.setUpDefaultClient();
  private int lastGood;

  Dialer(SshLogin login, Authenticator authenticator, SshTimeouts timeouts) throws LoginException {
    this.hosts = hops(login.hosts(), login.user());
    this.jumps = hops(login.jumpHosts(), login.user());
    this.pinned = new PinnedKeys(login.knownHosts());
    this.authenticator = authenticator;
    this.timeouts = timeouts;
    configure();
    authenticator.configure(client);
    client.start();
  }

  /** Starts with the host that worked last, so that a dead one costs its time-out only once. */
  ClientSession connect() throws LoginException {
    List<LoginException> failures = new ArrayList<>();
    ClientSession jump = connectJumps();
    for (int tried = 0; tried < hosts.size() && !any(failures, Kind.REFUSED); tried++) {
      int index = (lastGood + tried) % hosts.size();
      try {
        ClientSession session = closingWith(logIn(hosts.get(index), jump), jump);
        lastGood = index;
        return session;
      } catch (LoginException e) {
        failures.add(e);
      }
    }
    drop(jump);
    Kind kind =
        any(failures, Kind.REFUSED)
            ? Kind.REFUSED
            : any(failures, Kind.HOST_KEY) ? Kind.HOST_KEY : Kind.UNREACHABLE;
    List<String> messages = failures.stream().map(Throwable::getMessage).toList();
    throw new LoginException(
        kind, messages.isEmpty() ? "ssh.hosts names no host" : String.join("; ", messages), null);
  }

  @Override
  public void close() {
    client.close(true);
  }

  private void configure() {
    // The library's defaults for the next three read ~/.ssh.
    client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
    client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
    Handshake.install(client);
    // The JVM does AES with the processor's instructions, and the default cipher in plain Java.
    client.setCipherFactories(
        client.getCipherFactories().stream()
            .sorted(Comparator.comparing(cipher -> !cipher.getName().contains("gcm")))
            .toList());
    // Judge the bare key of a bad host certificate, so that the refusal has a fingerprint.
    CoreModuleProperties.ABORT_ON_INVALID_CERTIFICATE.set(client, false);
    CoreModuleProperties.TCP_NODELAY.set(client, true);
    CoreModuleProperties.NIO_WORKERS.set(client, 2);
    CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, timeouts.keepAlive());
    CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, 3);
    CoreModuleProperties.IDLE_TIMEOUT.set(client, Duration.ZERO);
    // A command may take as long as it likes to read its input.
    CoreModuleProperties.WAIT_FOR_SPACE_TIMEOUT.set(client, Duration.ofDays(365));
  }

  private @Nullable ClientSession connectJumps() throws LoginException {
    ClientSession last = null;
    for (Hop hop : jumps) {
      try {
        last = closingWith(logIn(hop, last), last);
      } catch (LoginException e) {
        drop(last);
        throw new LoginException(e.kind(), "jump host: " + e.getMessage(), e);
      }
    }
    return last;
  }

  private ClientSession logIn(Hop hop, @Nullable ClientSession jump) throws LoginException {
    Handshake handshake = new Handshake(hop, pinned);
    Supplier<LoginException> refusal = null;
    ClientSession session = null;
    try {
      SshdSocketAddress address = new SshdSocketAddress(hop.host(), hop.port());
      if (jump != null) {
        address = jump.startLocalPortForwarding(ANY_LOOPBACK_PORT, address);
      }
      session =
          client
              .connect(hop.user(), address.getHostName(), address.getPort(), handshake.context())
              .verify(timeouts.connect(), CancelOption.CANCEL_ON_TIMEOUT)
              .getSession();
      refusal = authenticator.equip(session, hop);
      session.auth().verify(timeouts.authenticate());
      return session;
    } catch (IOException | RuntimeException e) {
      LoginException failure = explain(hop, handshake.objection(), refusal, e);
      drop(session);
      throw failure;
    }
  }

  private LoginException explain(
      Hop hop,
      Optional<String> objection,
      @Nullable Supplier<LoginException> refusal,
      Exception failure) {
    if (objection.isPresent()) {
      return new LoginException(Kind.HOST_KEY, objection.get(), failure);
    }
    Throwable cause = failure;
    while (!isRefusal(cause) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (refusal != null && (isRefusal(cause) || authenticator.hasAnswered())) {
      return refusal.get();
    }
    String why =
        cause instanceof UnresolvedAddressException
            ? "its name does not resolve"
            : cause instanceof TimeoutException
                ? "it did not answer in time"
                : String.valueOf(cause.getMessage());
    return new LoginException(Kind.UNREACHABLE, "cannot reach " + hop + ": " + why, failure);
  }

  private static boolean isRefusal(Throwable failure) {
    return failure instanceof SshException ssh
        && (ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE
            || String.valueOf(ssh.getMessage()).contains("Too many authentication failures"));
  }

  private static ClientSession closingWith(ClientSession session, @Nullable ClientSession jump) {
    session.addCloseFutureListener(closed -> drop(jump));
    return session;
  }

  private static void drop(@Nullable ClientSession session) {
    if (session != null) {
      session.close(true);
    }
  }

  private static boolean any(List<LoginException> failures, Kind kind) {
    return failures.stream().anyMatch(failure -> failure.kind() == kind);
  }

  private static List<Hop> hops(List<String> texts, String user) throws LoginException {
    List<Hop> hops = new ArrayList<>();
    for (String text : texts) {
      hops.add(Hop.parse(text, user));
    }
    return hops;
  }
}
