package dev.slipway.site;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ReplyTest {
  @Test
  void anyValuesSurviveAnyBannerAndACutAnswerIsNoAnswer() {
    Random random = new Random(4);
    List<String> pieces = List.of("call", "end", "\n", "--slipway--", "=", " ", "é");
    Supplier<String> text =
        () ->
            random
                .ints(random.nextInt(4), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
    for (int round = 0; round < 500; round++) {
      String value = text.get();
      String output =
          "Welcome!\0\n" + "\n--slipway--\ncall\0look\0tail\0" + value + "\0call\0true\0end\0\0";

      assertThat(Reply.parse(output + "logout\n"))
          .containsExactly(new Reply(Map.of("tail", value)), new Reply(Map.of()));
      assertThat(Reply.parse(output.substring(0, random.nextInt(output.length() - 1)))).isNull();
    }
  }
}
