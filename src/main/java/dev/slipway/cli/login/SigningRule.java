package dev.slipway.cli.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.kube.PluginException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of the operator's requests reach the user's agent: only those of the login she asked for.
 */
public final class SigningRule {
  private static final byte LIST_KEYS = 11;
  private static final byte SIGN = 13;
  private static final byte USER_AUTHENTICATION = 50;

  /** Enough for a few jump hosts. */
  private static final int MOST_SIGNATURES = 6;

  private final Set<String> users;
  private int signatures;

  public SigningRule(Set<String> users) {
    this.users = users;
  }

  /** Throws unless the message may pass. */
  public void check(byte[] message) {
    if (message.length == 1 && message[0] == LIST_KEYS) {
      return;
    }
    String user = loginIn(ByteBuffer.wrap(message));
    if (user == null || ++signatures > MOST_SIGNATURES) {
      throw new PluginException(
          "the operator asks your agent for more than a login, so nothing more is signed");
    }
    if (!users.contains(user)) {
      throw new PluginException(
          "the operator asks to log in as %1$s; if that is a jump host's account, add --jump-user %1$s"
              .formatted(Prompter.plain(user)));
    }
  }

  /** The user of a request to sign a login with a public key (RFC 4252), or null for any other. */
  private static @Nullable String loginIn(ByteBuffer message) {
    try {
      if (message.get() != SIGN) {
        return null;
      }
      field(message); // the key
      ByteBuffer signed = field(message);
      field(signed); // the session
      boolean isLogin = signed.get() == USER_AUTHENTICATION;
      String user = text(signed);
      return isLogin
              && text(signed).equals("ssh-connection")
              && text(signed).matches("publickey(-hostbound-v00@openssh\\.com)?")
          ? user
          : null;
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      return null;
    }
  }

  private static String text(ByteBuffer from) {
    return UTF_8.decode(field(from)).toString();
  }

  private static ByteBuffer field(ByteBuffer from) {
    int length = from.getInt();
    ByteBuffer field = from.slice(from.position(), length);
    from.position(from.position() + length);
    return field;
  }
}
