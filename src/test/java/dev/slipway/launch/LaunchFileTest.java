package dev.slipway.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchFileTest {
  @Test
  void everyFieldIsRead() {
    Launch launch =
        LaunchFile.parse(
            """
        {"roles": [{"name": "a", "placement": "FirstOnNode", "command": ["x"], "args": ["y"]},
                   {"name": "b", "placement": "Rest", "command": ["z"]}],
         "completesWith": "a", "binding": {"cpus": 2, "gpus": "all", "localRank": null},
         "coordinator": {"port": "29500+", "timeoutSeconds": 9, "tfConfig": true, "command": ["c"],
                         "announce": {"fdVariable": "FD", "format": "PortThenHost"}},
         "output": {"scratch": true, "directory": "out"}, "terminationGraceSeconds": 0,
         "checkpoint": {"signal": "USR2", "beforeSeconds": 60}}
        """);
    assertThat(launch)
        .isEqualTo(
            new Launch(
                List.of(),
                List.of(
                    new Launch.Role("a", Launch.Placement.FIRST_ON_NODE, List.of("x", "y")),
                    new Launch.Role("b", Launch.Placement.REST, List.of("z"))),
                "a",
                Map.of(
                    "--cpus",
                    "2",
                    "--gpus",
                    "all",
                    "--port",
                    "29500+",
                    "--timeout",
                    "9",
                    "--tf-config",
                    ""),
                new Launch.Service(
                    List.of("c"), new Launch.Announce("FD", Launch.Format.PORT_THEN_HOST)),
                "out",
                true,
                0,
                "USR2",
                null,
                60,
                null,
                false,
                false,
                false));
  }

  @ParameterizedTest
  @CsvSource({"30, 0, 30, 30", "30, 60, 60, 150", "300, 60, 300, 390"})
  void theCheckpointSignalForetellsTheEndUntilATimeLimitMustHaveCome(
      int grace, int before, int saving, int warning) {
    Launch launch =
        LaunchFile.parse(
            """
            {"command": ["a"], "terminationGraceSeconds": %d, "checkpoint": {"beforeSeconds": %d}}
            """
                .formatted(grace, before));
    assertThat(launch.savingSeconds()).isEqualTo(saving);
    assertThat(launch.warningSeconds()).isEqualTo(warning);
  }

  @Test
  void aByteOrderMarkIsPassedOver() {
    String bytes = new String("\uFEFF{\"command\": [\"a\"]}".getBytes(UTF_8), ISO_8859_1);
    assertThat(LaunchFile.parse(bytes).command()).containsExactly("a");
  }

  @Test
  void anyTextThatJacksonWritesArrivesAsItsUtf8Bytes() throws IOException {
    Random random = new Random(1);
    int[] alphabet = "a \"\\/\n\t\r\b\f\u0001$é日😀u".codePoints().toArray();
    for (int round = 0; round < 500; round++) {
      int[] points =
          random.ints(random.nextInt(12), 0, alphabet.length).map(i -> alphabet[i]).toArray();
      String text = new String(points, 0, points.length);
      byte[] json = new ObjectMapper().writeValueAsBytes(Map.of("command", List.of(text)));
      assertThat(LaunchFile.parse(new String(json, ISO_8859_1)).command())
          .containsExactly(new String(text.getBytes(UTF_8), ISO_8859_1));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                                           | expected a value at byte 0
      []                                                           | must be an object
      {}                                                           | exactly one of command and roles
      {"command": ["a"]} x                                         | expected the end
      {"command": ["a"                                             | expected ']'
      {"command": ["a\\u0000"]}                                    | other than NUL
      {"command": ["a\\u12"]}                                      | four hexadecimal digits
      {"command": "a"}                                             | command must be a list
      {"command": [1]}                                             | command must hold only strings
      {"command": ["a"], "command": ["b"]}                         | only once
      {"comand": ["a"]}                                            | comand is not a field
      {"command": ["a"], "binding": {"cpus": 1.5}}                 | a whole number
      {"command": ["a"], "terminationGraceSeconds": -1}            | terminationGraceSeconds is -1
      {"command": ["a"], "terminationGraceSeconds": "30"}          | is the string "30"; use a number without quotes
      {"command": ["a"], "completesWith": "b"}                     | completesWith is "b"
      {"command": ["a"], "coordinator": {"announce": {}}}          | coordinator.announce needs a command
      {"roles": [{"name": "../a", "command": ["a"]}]}              | roles[0].name is "../a"
      {"roles": [{"name": "a"}]}                                   | roles[0].command is missing
      {"roles": [{"name": "a", "command": ["a"], "placement": "x"}]} | roles[0].placement is "x"
      [[[[[[[[[[[[[[[[[[[[[[[[                                     | less nesting
      """)
  void aBadFileIsRefusedWithTheFieldNamed(String json, String message) {
    assertThatThrownBy(() -> LaunchFile.parse(json))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }
}
