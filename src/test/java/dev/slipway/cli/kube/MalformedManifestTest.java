package dev.slipway.cli.kube;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MalformedManifestTest {
  @ParameterizedTest
  @CsvSource({
    "'[', ']', 20000",
    "'[', ']', 200",
    "'{a: ', '}', 20000",
    "'- ', '', 20000",
    "'&a [*a', ']', 1"
  })
  void yamlThatIsNestedTooDeeplyGetsOneLine(String open, String close, int depth) {
    assertThatThrownBy(() -> Documents.readYaml(open.repeat(depth) + close.repeat(depth), "a.yaml"))
        .isInstanceOf(PluginException.class)
        .hasMessageEndingWith("a.yaml is nested more than 100 levels deep");
  }

  @Test
  void aFieldOfAPodOrJobIsAnsweredWithTheFieldsToUse() {
    assertThatThrownBy(
            () ->
                ForeignFields.refuse(
                    Documents.readYaml("spec: {resources: {}, nodes: 1, backoffLimit: 2}", "a")
                        .get(0)))
        .hasMessageContaining("\"spec.resources\": use cpusPerTask, memoryPerNode, and gpusPerNode")
        .hasMessageEndingWith("\"spec.backoffLimit\": use restart.limit");
  }
}
