package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostRangesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      n2                 | n2
      n4,n2,n1,n2        | n[1-2,4]
      k[08-11],k9,amber  | amber,k[9,08-11]
      r1n[1-2],r2n1,a-ib | a-ib,r1n[1-2],r2n1
      """)
  void hostsAreWrittenAsAListThatNamesThem(String hosts, String expected) {
    assertThat(HostRanges.of(HostList.parse(hosts))).isEqualTo(expected);
    assertThat(HostList.parse(expected)).hasSameElementsAs(HostList.parse(hosts));
  }
}
