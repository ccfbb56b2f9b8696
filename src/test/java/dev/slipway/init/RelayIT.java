package dev.slipway.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RelayIT {
  @RegisterExtension final Processes processes = new Processes();

  @Test
  void signalsWaitForTheProcessThatTheFileNamesAndTheCommandGivesTheExitCode() {
    String listen = "trap 'echo %1$s' %1$s; ";
    Processes.Running container =
        processes
            .run(
                "sh",
                "-c",
                listen.formatted("CONT")
                    + listen.formatted("TERM")
                    + "echo ready; while :; do sleep 0.1; done")
            .awaitOutput("ready");
    Processes.Running relay =
        processes
            .init(
                Map.of(),
                "relay pid sh -c",
                "echo ready; until test -e done; do sleep 0.1; done; exit 7")
            .awaitOutput("ready");

    processes.signal("CONT", relay.process().pid());
    processes.signal("TERM", relay.process().pid());
    processes.write("pid", String.valueOf(container.process().pid()));

    container.awaitOutput("CONT").awaitOutput("TERM");
    processes.write("done", "");
    assertThat(relay.exit()).isEqualTo(7);
  }
}
