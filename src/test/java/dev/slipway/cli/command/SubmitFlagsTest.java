package dev.slipway.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.KubectlSlurm;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubmitFlagsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -n 4 -n team-b a.sh            | -n team-b -- -n 4 a.sh
          -n4 -o out-%j.txt -oyaml a.sh  | -oyaml -- -n4 -o out-%j.txt a.sh
          --context=lab -J --name a.sh   | --context=lab -- -J --name a.sh
          --dry-run a.sh -n team-b --help | --dry-run -- a.sh -n team-b --help
          --output=json -HN 2 - x        | --output=json -- -HN 2 - x
          """)
  void eachFlagGoesToItsOwner(String typed, String separated) {
    assertThat(
            SubmitFlags.separate(
                List.of(typed.split(" ")), KubectlSlurm.parser("submit").getCommandSpec()))
        .containsExactly(separated.split(" "));
  }
}
