package dev.slipway.site.ssh;

import java.time.Duration;

/**
 * How long to wait for a host.
 *
 * @param connect for a socket, and again for a channel
 * @param authenticate for the key exchange and the login, which a directory service may slow
 * @param keepAlive between probes; three that go unanswered end the connection
 */
public record SshTimeouts(Duration connect, Duration authenticate, Duration keepAlive) {
  static final SshTimeouts USUAL =
      new SshTimeouts(Duration.ofSeconds(10), Duration.ofSeconds(30), Duration.ofSeconds(10));
}
