package dev.slipway.operator.logins;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusedTryTest {
  /**
   * A try is its namespace, its user and how many seconds ago it was; the new one is a's, as ann.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a:ann:1                         | false |
          a:ann:1 b:Ann:2                 | false | 2 logins as ann
          b:ann:1 c:ann:2                 | true  |
          b:ann:1 c:ann:900               | false |
          a:ann:1 a:bob:2 a:cyd:3         | true  | 3 logins from this namespace
          b:bob:1 c:cyd:1 d:dan:1         | false |
          b:bob:1 c:cyd:1 d:dan:1 e:eve:1 | false | 4 logins to lab
          b:bob:1 c:cyd:1 d:dan:1 e:eve:1 | true  |
          """)
  void limits(String earlier, boolean proven, String objection) {
    List<RefusedTry> tries =
        Stream.of(earlier.split(" "))
            .map(one -> one.split(":"))
            .map(one -> new RefusedTry("", 1000 - Long.parseLong(one[2]), one[0], "lab", one[1]))
            .toList();
    String found = new RefusedTry("", 1000, "a", "lab", "ann").objection(tries, proven);
    assertThat(found == null ? null : found.replaceFirst(" were refused.*", ""))
        .isEqualTo(objection);
  }
}
