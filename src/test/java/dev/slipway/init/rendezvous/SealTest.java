package dev.slipway.init.rendezvous;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SealTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 32, 64, 65, 200})
  void aLineCarriesTheStandardHmacAndOpensOnlyWithItsToken(int length) {
    String token = "t".repeat(length);
    String hmac = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, token).hmacHex("slipway/1 k rank 1");

    String line = new Seal("k", token).close("rank 1");

    assertThat(line).isEqualTo("slipway/1 k " + hmac + " rank 1\n");
    assertThat(new Seal("k", token).open(line)).isEqualTo("rank 1");
    assertThat(new Seal("k", "other").open(line)).isNull();
    assertThat(new Seal("k", token).open("slipway/1 k - rank 1\n")).isNull();
  }

  @Test
  void messagesOfEveryLengthGetTheJdksHmac() {
    Random random = new Random(1);
    for (int length = 0; length <= Seal.LONGEST_LINE; length++) {
      byte[] key = new byte[1 + length % 150];
      byte[] message = new byte[length];
      random.nextBytes(key);
      random.nextBytes(message);

      assertThat(Hmac.sha256(key, message))
          .isEqualTo(new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(message));
    }
  }
}
