package dev.slipway.cli.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.cli.kube.PluginException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SigningRuleTest {
  private final SigningRule rule = new SigningRule(Set.of("ann"));

  @ParameterizedTest
  @CsvSource({
    "13, 50, root, ssh-connection, --jump-user root",
    "13, 50, ann, git, more than a login",
    "13, 51, ann, ssh-connection, more than a login",
    "19, 50, ann, ssh-connection, more than a login"
  })
  void onlyTheLoginThatWasAskedForIsSigned(
      byte request, byte signed, String user, String service, String message) {
    assertThatThrownBy(() -> rule.check(message(request, signed, user, service)))
        .hasMessageContaining(message);
  }

  @Test
  void itSignsAFewTimesAndNothingThatIsCutShort() {
    byte[] login = message((byte) 13, (byte) 50, "ann", "ssh-connection");
    for (int length = 0; length < login.length; length++) {
      byte[] part = Arrays.copyOf(login, length);
      assertThatThrownBy(() -> rule.check(part)).isInstanceOf(PluginException.class);
    }
    IntStream.range(0, 6).forEach(any -> rule.check(login));
    assertThatThrownBy(() -> rule.check(login)).isInstanceOf(PluginException.class);
  }

  @Test
  void aPromptIsOnlyText() {
    assertThat(Prompter.plain("\033[2JC\u009bod\u202ee\r\nfür\7: ")).isEqualTo("[2JCode\nfür: ");
  }

  private static byte[] message(byte request, byte kind, String user, String service) {
    ByteArrayBuffer signed = new ByteArrayBuffer();
    signed.putString("session");
    signed.putByte(kind);
    List.of(user, service, "publickey").forEach(signed::putString);
    ByteArrayBuffer message = new ByteArrayBuffer();
    message.putByte(request);
    message.putString("key");
    message.putBytes(signed.getCompactData());
    return message.getCompactData();
  }
}
