package dev.slipway.site.ssh;

import java.io.IOException;
import java.security.KeyPair;
import java.util.List;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractive;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.pubkey.PublicKeyAuthenticationReporter;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.util.buffer.Buffer;

/**
 * The keyboard-interactive round that some hosts want after a key. It is begun only once the key is
 * accepted, and answered only if it asks nothing: a wrong answer would count against the account.
 */
final class SecondRound extends UserAuthKeyboardInteractiveFactory
    implements PublicKeyAuthenticationReporter {
  private static final AttributeKey<Boolean> KEY_ACCEPTED = new AttributeKey<>();

  /** Whether the host took the key and wanted more. */
  static boolean keyAccepted(ClientSession session) {
    return session.getAttribute(KEY_ACCEPTED) != null;
  }

  /** On the client, since a session takes its methods when it is made. */
  void installIn(SshClient client) {
    client.setPublicKeyAuthenticationReporter(this);
    client.setUserAuthFactories(List.of(UserAuthPublicKeyFactory.INSTANCE, this));
  }

  @Override
  public void signalAuthenticationFailure(
      ClientSession session, String service, KeyPair key, boolean partial, List<String> methods) {
    if (partial) {
      session.setAttribute(KEY_ACCEPTED, true);
    }
  }

  @Override
  public UserAuthKeyboardInteractive createUserAuth(ClientSession session) {
    return new UserAuthKeyboardInteractive() {
      private boolean begun;

      @Override
      protected boolean sendAuthDataRequest(ClientSession session, String service)
          throws IOException {
        if (!keyAccepted(session) || begun) {
          return false;
        }
        begun = true;
        Buffer request = session.createBuffer(SshConstants.SSH_MSG_USERAUTH_REQUEST);
        // The last two are the language and the submethods.
        List.of(session.getUsername(), service, getName(), "", "").forEach(request::putString);
        session.writePacket(request);
        return true;
      }

      @Override
      protected boolean processAuthDataRequest(ClientSession session, String service, Buffer round)
          throws IOException {
        round.getUByte();
        // Its name, instruction and language come before the number of prompts.
        for (int i = 0; i < 3; i++) {
          round.getString();
        }
        if (round.getInt() > 0) {
          return false;
        }
        Buffer answer = session.createBuffer(SshConstants.SSH_MSG_USERAUTH_INFO_RESPONSE);
        answer.putUInt(0);
        session.writePacket(answer);
        return true;
      }
    };
  }
}
