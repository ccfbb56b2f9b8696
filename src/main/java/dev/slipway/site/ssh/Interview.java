package dev.slipway.site.ssh;

import dev.slipway.site.LoginException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.PublicKey;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.sshd.agent.SshAgent;
import org.apache.sshd.agent.SshAgentFactory;
import org.apache.sshd.agent.SshAgentServer;
import org.apache.sshd.agent.common.AbstractAgentProxy;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.keyboard.UserInteraction;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.FactoryManager;
import org.apache.sshd.common.channel.ChannelFactory;
import org.apache.sshd.common.session.ConnectionService;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionContext;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** Has a person's agent sign, and the person answer each host's prompts, once. */
final class Interview implements Authenticator, SshAgentFactory {
  private final Person person;
  private volatile boolean answered;

  Interview(Person person) {
    this.person = person;
  }

  @Override
  public void configure(SshClient client) {
    client.setAgentFactory(this);
    client.setUserAuthFactories(
        List.of(UserAuthPublicKeyFactory.INSTANCE, UserAuthKeyboardInteractiveFactory.INSTANCE));
    CoreModuleProperties.PASSWORD_PROMPTS.set(client, 1);
  }

  @Override
  public Supplier<LoginException> equip(ClientSession session, Hop hop) {
    answered = false;
    session.setUserInteraction(new Prompts(hop));
    return () ->
        new LoginException(
            LoginException.Kind.REFUSED,
            answered
                ? "%s did not accept the answer for %s".formatted(hop, hop.user())
                : "%s accepted no key for %s: add yours with ssh-add, or give --identity"
                    .formatted(hop, hop.user()),
            null);
  }

  @Override
  public boolean hasAnswered() {
    return answered;
  }

  @Override
  public SshAgent createClient(Session session, FactoryManager manager) {
    return new AbstractAgentProxy(null) {
      @Override
      protected Buffer request(Buffer message) throws IOException {
        return new ByteArrayBuffer(person.askAgent(message.getBytes()));
      }

      /**
       * The library takes a certificate's type for the name of its signature, and an agent does
       * not.
       */
      @Override
      public Map.Entry<String, byte[]> sign(
          SessionContext context, PublicKey key, String algorithm, byte[] data) throws IOException {
        return Map.entry(algorithm, super.sign(context, key, algorithm, data).getValue());
      }

      @Override
      public boolean isOpen() {
        return true;
      }
    };
  }

  @Override
  public List<ChannelFactory> getChannelForwardingFactories(FactoryManager manager) {
    return List.of();
  }

  @Override
  public SshAgentServer createServer(ConnectionService service) throws IOException {
    throw new IOException("no agent is forwarded");
  }

  private final class Prompts implements UserInteraction {
    private final Hop hop;

    Prompts(Hop hop) {
      this.hop = hop;
    }

    @Override
    public void welcome(ClientSession session, String banner, String language) {
      show(banner);
    }

    @Override
    public String[] interactive(
        ClientSession session,
        String name,
        String instruction,
        String language,
        String[] prompts,
        boolean[] echo) {
      show(name + "\n" + instruction);
      String[] answers = new String[prompts.length];
      try {
        for (int i = 0; i < prompts.length; i++) {
          answered = true;
          answers[i] = person.answer("(%s@%s) %s".formatted(hop.user(), hop, prompts[i]), echo[i]);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return answers;
    }

    @Override
    public @Nullable String getUpdatedPassword(
        ClientSession session, String prompt, String language) {
      return null;
    }

    private void show(String text) {
      try {
        if (!text.isBlank()) {
          person.show(text.strip());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
