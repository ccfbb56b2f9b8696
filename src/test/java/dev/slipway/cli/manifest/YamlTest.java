package dev.slipway.cli.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slipway.cli.kube.Documents;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
  @Test
  void scriptsStayBlocksEvenWithTabsAndTrailingSpaces() {
    assertThat(Yaml.of(Documents.object().put("inline", "#!/bin/bash \n\n\techo hi\n")))
        .isEqualTo("inline: |\n  #!/bin/bash \n\n  \techo hi\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "On", "y", "12:30", "90", "1e3", "null", "~", ""})
  void textThatKubectlWouldTakeForAnotherTypeIsQuoted(String text) {
    assertThat(Yaml.of(Documents.object().put("a", text))).isEqualTo("a: \"" + text + "\"\n");
  }

  @Test
  void anyDocumentReadsBackUnchanged() {
    Random random = new Random(4);
    for (int i = 0; i < 3000; i++) {
      ObjectNode document = Documents.object().put("text", text(random)).put("count", i);
      ArrayNode list = document.putObject("nested").putArray("list").add(text(random));
      list.addObject().put("first", text(random)).putArray("empty");
      document.put("last", text(random));
      assertThat(Documents.readYaml(Yaml.of(document), "test")).containsExactly(document);
    }
  }

  private static String text(Random random) {
    String alphabet = "ab \n\n\t\r#:-|'\"\\é\033\u0085";
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(8), 0, alphabet.length())
        .forEach(at -> text.append(alphabet.charAt(at)));
    return text.toString();
  }
}
