package dev.slipway.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slipway.cli.kube.Documents;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class MetricsTableTest {
  private static final JsonNode HISTORY =
      yaml(
          "elements: [{index: 0, variables: {LR: a}}, {index: 1, variables: {LR: b}}, {index: 10, variables: {LR: c}}]");

  @Test
  void rowsAreSortedWithADivergedElementAndThenOneWithNoFileLast() throws IOException {
    MetricsTable table =
        new MetricsTable("./out/*/m.json", yaml("status: {perElement: true}"), HISTORY);
    table.add("10/out/1/m.json", "{\"loss\": 0}".getBytes(UTF_8));
    table.add(
        "10/out/2/m.json",
        "{\"loss\": 9}\n{\"loss\": 2, \"val\": {\"ok\": true}, \"all\": [1]}".getBytes(UTF_8));
    table.add("1/out/1/m.json", "\uFEFF{\"loss\": NaN}".getBytes(UTF_8));

    assertThat(table.glob()).isEqualTo("[0-9]*/out/*/m.json");
    assertThat(MetricsTable.text(table.document("loss")).replaceAll(" +", " ").lines())
        .containsExactly(
            "INDEX LR loss val.ok", "10 c 2 true", "1 b NaN <none>", "0 a <none> <none>");
    assertThatThrownBy(() -> table.document("los")).hasMessageContaining("[loss, val.ok]");
  }

  @Test
  void elementsThatShareAFolderAreToldApartByAVariable() throws IOException {
    assertThatThrownBy(() -> new MetricsTable("m.json", yaml("{}"), HISTORY))
        .hasMessageContaining("share a folder");
    MetricsTable table = new MetricsTable("$(LR).json", yaml("{}"), HISTORY);
    table.add("b.json", "{\"loss\": 1}".getBytes(UTF_8));
    assertThat(table.document(null).at("/elements/1"))
        .isEqualTo(yaml("{index: 1, variables: {LR: b}, metrics: {loss: 1}}"));
  }

  private static JsonNode yaml(String text) {
    return Documents.readYaml(text, "test").get(0);
  }
}
