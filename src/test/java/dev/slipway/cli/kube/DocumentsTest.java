package dev.slipway.cli.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{a: [], b: {}, c: null, d: [[], [{}]]}",
        "{whole: 3, large: 9007199254740993, huge: 123456789012345678901234567890, part: 0.25}",
        "{yes: true, text: \"a \\\"b\\\"\\n\\t\\\\ \\0 é日😀\", number: '007'}"
      })
  void aManifestIsSentAsAnObjectMapperWouldWriteIt(String yaml) throws IOException {
    JsonNode manifest = Documents.readYaml(yaml, "job.yaml").get(0);
    assertThat(Documents.writeJson(manifest))
        .isEqualTo(new ObjectMapper().writeValueAsString(manifest));
  }
}
