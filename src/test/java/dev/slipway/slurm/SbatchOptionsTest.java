package dev.slipway.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SbatchOptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -N2 -t 10                  | --nodes=2 --time=10
          -HON3                      | --hold --overcommit --nodes=3
          --part gpu --mem=1G        | --partition=gpu --mem=1G
          --tasks-per-node=4         | --ntasks-per-node=4
          --cluster=far --wra=true   | --clusters=far --wrap=true
          --exclusive --nice=5 -koff | --exclusive --nice=5 --no-kill=off
          --comment --hold           | --comment=--hold
          --image lab/x --mps -N1    | --image=lab/x --mps --nodes=1
          --container-image=a=b      | --container-image=a=b
          """)
  void optionsGetTheirFullNames(String typed, String meant) {
    assertThat(SbatchOptions.parse(List.of(typed.split(" "))))
        .map(SbatchOption::argument)
        .containsExactly(meant.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --ntask 2        | "--ntask" is ambiguous: write one of --ntasks, --ntasks-per-core
          --exclusive user | "user" is not an option
          --nodes          | "--nodes" needs a value
          --nodes = 3      | write --nodes=3
          --hold=yes       | "--hold=yes" takes no value
          -Z               | there is no option -Z
          --               | "--" is not an option
          --=3             | "--=3" is not an option
          \u2013nodes=2    | typographic dash
          """)
  void mistakesAreRefusedWithTheFix(String typed, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SbatchOptions.parse(List.of(typed.split(" "))))
        .withMessageContaining(message);
  }

  @Test
  void optionsEndAtTheScript() {
    var line = SbatchOptions.parseCommandLine(List.of("-N", "2", "--mps", "run.sh", "-N", "3"));
    assertThat(line.options()).map(SbatchOption::argument).containsExactly("--nodes=2", "--mps");
    assertThat(line.operands()).containsExactly("run.sh", "-N", "3");
  }

  @Test
  void anyValueReadsBackFromItsDirectiveAndItsArgument() {
    String alphabet = "ab \t\r\"'\\#$`=:-%é\u2013";
    Random random = new Random(3);
    for (int i = 0; i < 5000; i++) {
      StringBuilder value = new StringBuilder();
      random
          .ints(random.nextInt(10), 0, alphabet.length())
          .forEach(at -> value.append(alphabet.charAt(at)));
      SbatchOption option = new SbatchOption("comment", value.toString());
      assertThat(BatchScript.parse("#!/bin/sh\n" + option.directive() + "\n").components())
          .containsExactly(List.of(option));
      assertThat(SbatchOptions.parse(List.of(option.argument()))).containsExactly(option);
    }
  }

  @Test
  void lineBreaksCannotLeaveTheirDirective() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new SbatchOption("comment", "a\nrm x").directive())
        .withMessageContaining("line break");
  }
}
