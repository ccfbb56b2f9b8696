package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class HostListTest {
  static Stream<JsonNode> cases() throws IOException {
    try (InputStream in = HostListTest.class.getResourceAsStream("/cases/hostlists.jsonl")) {
      return new ObjectMapper()
          .readerFor(JsonNode.class).<JsonNode>readValues(in).readAll().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aListMeansWhatItMeansToScontrol(JsonNode row) {
    String list = row.get("list").asText();
    if (row.has("error")) {
      assertThatThrownBy(() -> HostList.parse(list))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageStartingWith("node list \"" + list + "\": ");
    } else {
      assertThat(HostList.parse(list))
          .containsExactlyElementsOf(row.get("hosts").valueStream().map(JsonNode::asText).toList());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      k[3-1]                       | runs backwards
      k[1                          | never closed
      k1]                          | do not pair up
      k[[1]]                       | do not pair up
      ' ,'                         | names no host
      k[1-2-3]                     | not a number
      k[0-1000000]                 | limit of 1000000
      k[1-1000000],m               | limit of 1000000
      k[1-99999][1-99999][1-99999] | limit of 1000000
      k[0-999999999999999999]      | limit of 1000000
      k[0-99999999999999999999]    | not a number
      """)
  void aBadListIsRefusedWithTheReason(String list, String reason) {
    assertThatThrownBy(() -> HostList.parse(list)).hasMessageContaining(reason);
  }

  @Test
  void anyHostOfTheLongestListCanBeAskedFor() {
    HostList hosts = HostList.parse("r[1-1000]n[001-1000]");
    assertThat(List.of(hosts.get(0), hosts.get(HostList.LIMIT - 1)))
        .containsExactly("r1n001", "r1000n1000");
  }
}
