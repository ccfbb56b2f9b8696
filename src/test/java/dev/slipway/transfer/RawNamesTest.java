package dev.slipway.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RawNamesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "61",
        "c3a9",
        "636166e9",
        "e9c3a9",
        "ef9e80",
        "efbfbd",
        "f09f9880ff",
        "eda080",
        "c3"
      })
  void anyBytesSurviveATripAsUtf8Text(String hex) {
    byte[] name = HexFormat.of().parseHex(hex);
    String sent = new String(RawNames.decode(name).getBytes(UTF_8), UTF_8);
    assertThat(RawNames.encode(sent)).isEqualTo(name);
  }

  @Test
  void whatIsTextStaysText() {
    assertThat(RawNames.decode("é 😀".getBytes(UTF_8))).isEqualTo("é 😀");
  }
}
