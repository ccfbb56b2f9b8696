package dev.slipway.site.ssh;

import dev.slipway.site.LoginException;
import java.util.function.Supplier;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.session.ClientSession;

/** How a {@link Dialer} proves who it is to one host. */
interface Authenticator {
  /** Prepares a session, and returns what to say if the host then turns it down. */
  Supplier<LoginException> equip(ClientSession session, Hop hop);

  void configure(SshClient client);

  /** Whether a host has been sent an answer, after which no other host may be tried. */
  default boolean hasAnswered() {
    return false;
  }
}
