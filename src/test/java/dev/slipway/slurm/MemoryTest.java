package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  @ParameterizedTest
  @CsvSource({
    "64Gi, 64G",
    "64G, 64G",
    "64GB, 64G",
    "64g, 64G",
    "64 GiB, 64G",
    "1.5Gi, 1536M",
    ".5g, 512M",
    "0, 0",
    "0G, 0",
    "3500, 3500M",
    "500Mi, 500M",
    "1T, 1024G",
    "1K, 1M",
    "1.5, 2M",
    "2.G, 2G",
    "1P, 1048576G",
    "2048Ki, 2M"
  })
  void eachSpellingIsSentAsSlurmReadsIt(String typed, String sent) {
    assertThat(Memory.parse(typed).slurm()).isEqualTo(sent);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lots", "-1G", "64X", "G", "1,5G", "68719476736"})
  void whatIsNoSizeIsRefusedByName(String typed) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Memory.parse(typed))
        .withMessageContainingAll('"' + typed + '"', "write");
  }

  @Test
  void whatIsSentReadsBackAsTheSameSize() {
    Random random = new Random(2);
    for (int i = 0; i < 2000; i++) {
      Memory size = new Memory((long) random.nextInt(1 << 16) << random.nextInt(12));
      assertThat(Memory.parse(size.slurm())).isEqualTo(size);
    }
  }
}
