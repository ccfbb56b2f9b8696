package dev.slipway.translate.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PullSecretsTest {
  @ParameterizedTest
  @CsvSource({
    "a.org,                       a.org/lab/x,      true",
    "https://a.org/v2/,           a.org/lab/x,      true",
    "https://index.docker.io/v1/, busybox,          true",
    "*.a.org,                     eu.a.org/x,       true",
    "a.org/lab,                   a.org/lab/x,      true",
    "a.org/la,                    a.org/lab/x,      false",
    "*.a.org,                     b.eu.a.org/x,     false",
    "a.org,                       a.org:5000/x,     false",
    "a.org,                       a.org.evil.org/x, false",
    "a.org,                       /a.org/x.sif,     false"
  })
  void aLoginGoesOnlyToItsOwnRegistry(String key, String image, boolean used) {
    String secret = "{'auths': {'" + key + "': {'auth': 'dTpw'}}}";
    assertThat(authFile(image, secret).isPresent()).isEqualTo(used);
  }

  @Test
  void onlyTheClosestLoginIsPassedOn() {
    assertThat(
            authFile(
                "a.org/lab/x",
                "{'auths': {'a.org': {'auth': 'YTph'}, 'b.org': {'auth': 'Yjpi'}}}",
                "{'a.org/lab': {'username': 'u', 'password': 'p'}}"))
        .contains("{\"auths\":{\"a.org\":{\"auth\":\"dTpw\"}}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2", "", "[]", "{'auths': {'a.org': {'auth': 'hunter2!'}}}"})
  void aMalformedSecretIsRefusedWithoutBeingQuoted(String secret) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> authFile("a.org/x", secret))
        .withMessageContaining("imagePullSecrets")
        .withMessageNotContaining("hunter2")
        .withNoCause();
  }

  private static Optional<String> authFile(String image, String... secrets) {
    return PullSecrets.authFile(
            image, Stream.of(secrets).map(s -> s.replace('\'', '"').getBytes(UTF_8)).toList())
        .map(file -> new String(file, UTF_8));
  }
}
