package dev.slipway.init.processes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RecipientsTest {
  private static final int USR2 = 12;
  private static final int TERM = 15;
  private static final long NONE = 0;
  private static final long SAVES = 1L << (USR2 - 1) | 1L << (TERM - 1);
  private static final long TERM_ONLY = 1L << (TERM - 1);
  private static final long NEARLY_ALL = 0x7fffffffL;

  private static ProcessTree process(
      int pid, String command, long caught, ProcessTree... children) {
    return new ProcessTree(pid, List.of(command.split(" ")), caught, 0, 0, List.of(children));
  }

  /** As a shell leaves a command that ends in "&". */
  private static ProcessTree background(ProcessTree of) {
    return new ProcessTree(of.pid(), of.command(), of.caught(), 0b110, 0, of.children());
  }

  private static ProcessTree trainer(int pid) {
    return process(
        pid,
        "python save.py",
        SAVES,
        process(pid + 100, "python save.py", SAVES),
        process(pid + 200, "gzip", NONE));
  }

  static Stream<Arguments> table() {
    ProcessTree torchrun =
        process(
            2, "/env/bin/python3.12 /env/bin/torchrun save.py", TERM_ONLY, trainer(3), trainer(4));
    return Stream.of(
        arguments("a trainer gets it, and its helpers do not", trainer(1), USR2, List.of(1)),
        arguments(
            "a shell without a trap is passed over",
            process(1, "bash -c x", NONE, trainer(2)),
            USR2,
            List.of(2)),
        arguments(
            "and so is one with an EXIT trap",
            process(1, "bash run.sh", NEARLY_ALL, trainer(2)),
            TERM,
            List.of(2)),
        arguments(
            "a trap that must wait gets it as well",
            process(1, "bash", SAVES, trainer(2)),
            USR2,
            List.of(1, 2)),
        arguments(
            "a trap that can pass it on gets it alone",
            process(1, "bash", SAVES, background(trainer(2))),
            USR2,
            List.of(1)),
        arguments(
            "with no trap the background is reached",
            process(1, "bash", NONE, background(trainer(2))),
            USR2,
            List.of(2)),
        arguments(
            "an inner script's trap counts",
            process(1, "sh", NONE, process(2, "sh", SAVES, process(3, "sleep", NONE))),
            USR2,
            List.of(2)),
        arguments(
            "torchrun's workers get it", process(1, "bash", NONE, torchrun), USR2, List.of(3, 4)),
        arguments("even one that torchrun catches", torchrun, TERM, List.of(3, 4)),
        arguments(
            "also as a module",
            process(1, "python -u -m torch.distributed.run x", TERM_ONLY, trainer(2)),
            TERM,
            List.of(2)),
        arguments(
            "mpirun passes it on by itself",
            process(1, "mpirun x", SAVES, trainer(2)),
            USR2,
            List.of(1)),
        arguments(
            "any wrapper without a handler is passed over",
            process(1, "python submit.py", NONE, trainer(2)),
            TERM,
            List.of(2)),
        arguments(
            "with no handler anywhere the workload gets it",
            process(1, "bash", NONE, process(2, "sleep", NONE)),
            TERM,
            List.of(1)),
        arguments(
            "a DataLoader's worker is no handler",
            process(1, "python t.py", NONE, process(2, "python t.py", TERM_ONLY)),
            TERM,
            List.of(1)),
        arguments(
            "nor is a program's helper in Go",
            process(1, "python t.py", NONE, process(2, "wandb-core", NEARLY_ALL)),
            TERM,
            List.of(1)),
        arguments(
            "nor its JVM",
            process(1, "python t.py", NONE, process(2, "java -jar x", SAVES)),
            USR2,
            List.of(1)),
        arguments(
            "but a Go program that a shell runs is",
            process(1, "sh", NONE, process(2, "train", NEARLY_ALL)),
            TERM,
            List.of(2)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("table")
  void chooses(String claim, ProcessTree workload, int signal, List<Integer> pids) {
    assertThat(Recipients.of(workload, signal)).isEqualTo(pids);
  }
}
