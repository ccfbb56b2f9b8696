package dev.slipway.slurm;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueFormatTest {
  private static String squeueRow(String row) {
    return row.replace("|", "\u001f") + "\u001e\n";
  }

  @Test
  void arraysAndHeterogeneousComponentsGoByTheIdThatSbatchPrinted() {
    List<QueueEntry> rows =
        QueueFormat.squeue(
            squeueRow("12|N/A|4-9%2|PENDING|JobArrayTaskLimit|0|0|N/A|N/A||main|5:00|/a")
                + squeueRow(
                    "21|20|N/A|RUNNING|None|0|1|1700000000|1700000060|n[1-2]|gpu|1-00:00:00|/b"));

    assertThat(rows)
        .extracting(row -> String.join(" ", row.targets()))
        .containsExactly("12_[4-9]", "20");
    assertThat(rows.get(1))
        .isEqualTo(
            new QueueEntry(
                "20",
                null,
                "RUNNING",
                "None",
                0,
                1,
                Instant.ofEpochSecond(1700000000),
                Instant.ofEpochSecond(1700000060),
                "n[1-2]",
                "gpu",
                "1-00:00:00",
                "/b"));
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "10752, 42", "9, 137", "42:0, 42", "0:15, 143"})
  void exitCodesAreReadInBothOfSqueuesSpellings(String printed, int code) {
    assertThat(
            QueueFormat.squeue(
                    squeueRow("1|0|N/A|FAILED|None|" + printed + "|0|0|0|n|main|5:00|/a"))
                .get(0)
                .exitCode())
        .isEqualTo(code);
  }

  @Test
  void aStateThatWeHaveNeverHeardOfIsAlive() {
    assertThat(
            QueueFormat.squeue(squeueRow("1|0|N/A|LEVITATING|None|0|0|0|0|n|main|5:00|/a"))
                .get(0)
                .running())
        .isTrue();
  }

  @Test
  void outputThatCannotBeReadIsNeverAnEmptyQueue() {
    assertThat(QueueFormat.squeue("")).isEmpty();
    assertThatThrownBy(() -> QueueFormat.squeue("JOBID PARTITION\n")).hasMessageContaining("JOBID");
  }

  @Test
  void anyPrintableReasonAndPathSurvive() {
    Random random = new Random(3);
    Supplier<String> text =
        () ->
            random
                .ints(random.nextInt(12), 0, 12)
                .mapToObj(i -> "" + "a1 |,:;%\n/é\t".charAt(i))
                .collect(joining());
    for (int round = 0; round < 500; round++) {
      String reason = text.get();
      String path = text.get();
      String row =
          String.join(
                  "\u001f", "7", "0", "N/A", "PENDING", reason, "0", "0", "N/A", "N/A", "", "main",
                  "5:00", path)
              + "\u001e\n";

      assertThat(QueueFormat.squeue(row + row))
          .hasSize(2)
          .allMatch(entry -> entry.reason().equals(reason) && entry.command().equals(path));
    }
  }

  @Test
  void accountingRowsAreReadThoughACommandLineHoldsANewline() {
    String output =
        "5_[2-3%1]|CANCELLED by 1001|None|0:0|None|17|None assigned|sbatch --comment=a\nb /x\n6+1|FAILED|None|3:0|10|20|n1|sbatch /y\n"
            .replace("|", "\u001f");

    List<QueueEntry> rows = QueueFormat.sacct(output);

    assertThat(rows)
        .extracting(row -> String.join(" ", row.targets()))
        .containsExactly("5_[2-3]", "6");
    assertThat(rows).allMatch(QueueEntry::ended);
    assertThat(rows.get(0).command()).endsWith("b /x");
    assertThat(rows.get(1).exitCode()).isEqualTo(3);
  }
}
