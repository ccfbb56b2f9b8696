package dev.slipway.init.processes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A process's signals are written as a digit each: 1 for USR1 and 2 for USR2. */
class CheckpointSignalTest {
  private static final int USR1 = 10;
  private static final int USR2 = 12;

  private static long mask(String signals) {
    return (signals.contains("1") ? 1L << (USR1 - 1) : 0)
        | (signals.contains("2") ? 1L << (USR2 - 1) : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', '', 12, false",
    "2,  '', '', 12, false",
    "12, '', '', 12, false",
    "1,  '', '', 10, false",
    "1,  2,  '', 10, false",
    "1,  '', 2,  12, false",
    "'', 2,  '', 12, true",
    "2,  2,  '', 12, false",
    "'', 2,  2,  12, false"
  })
  void aTrainerUnderAShellGetsTheSignalThatItHandles(
      String caught, String ignoredByTheShell, String blocked, int signal, boolean ignored) {
    ProcessTree trainer =
        new ProcessTree(2, List.of("python"), mask(caught), 0, mask(blocked), List.of());
    ProcessTree shell =
        new ProcessTree(1, List.of("sh"), 0, mask(ignoredByTheShell), 0, List.of(trainer));
    assertThat(CheckpointSignal.choose(shell, USR2, USR1)).isEqualTo(signal);
    assertThat(CheckpointSignal.choose(shell, USR2, 0)).isEqualTo(USR2);
    assertThat(CheckpointSignal.isIgnored(shell, signal)).isEqualTo(ignored);
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, true", "7, true", "8, false", "1000, false"})
  void aBlockCountsOnlyIfItLasts(int looksThatSeeIt, boolean ignored) {
    AtomicInteger looks = new AtomicInteger();
    Supplier<ProcessTree> shell =
        () -> {
          long blocked = looks.getAndIncrement() < looksThatSeeIt ? -1 : 0;
          return new ProcessTree(1, List.of("sh"), 0, mask("2"), blocked, List.of());
        };
    assertThat(CheckpointSignal.isIgnored(CheckpointSignal.settled(shell, USR2), USR2))
        .isEqualTo(ignored);
  }
}
