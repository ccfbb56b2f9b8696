package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.api.SlurmJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Disruptive
class OwnAccountFaultsIT {
  private static final Map<String, String> ELECTING = Map.of("SLIPWAY_LEADER_ELECTION", "true");

  @Test
  void aStandbyPassesRequestsOnAndANewLeaderWantsALoginAndRemembersRefusals(@TempDir Path laptop)
      throws IOException {
    try (Cluster site = Newcomer.site("", "")) {
      Newcomer ann = Newcomer.at(site, "otp", laptop);
      Newcomer eve = ann.neighbour(Job.unique("eve"), site);
      try {
        Sandbox.stop("operator");
        Job unsigned =
            ann.run(
                "unsigned", "command: [sh, -c, 'echo up; until [ -e ~/go ]; do sleep 1; done']");
        assertThat(unsigned.resource().require().annotation(SlurmJob.SUBMITTER)).isNull();
        String forged =
            Job.named("forged")
                .manifest("command: [id]")
                .replace("metadata: {", "metadata: {annotations: {slipway.dev/submitter: eve}, ");
        assertThat(Sandbox.apply(forged).stderr()).contains("names who created");
        // The API server calls only the first, which is thus the standby.
        Sandbox.start("operator2", ELECTING);
        unsigned.waitsFor("LoginRequired");
        Sandbox.start("operator", ELECTING);

        ann.logIn();
        Plugin.awaitLog(ann.namespace(), unsigned.name(), "up");
        assertThat(ann.typing("typed", "exec", unsigned.name(), "--", "cat").ok())
            .isEqualTo("typed");
        ann.slurm("doctor").ok();
        for (int i = 0; i < 2; i++) {
          assertThat(eve.typing("000000\n", "login", ann.account(), ann.identity()).stderr())
              .contains("did not accept");
        }

        Sandbox.stop("operator2");

        assertThat(ann.slurm("ls", ":").stderr()).contains("kubectl slurm login " + ann.account());
        unsigned.waitsFor("LoginRequired");
        assertThat(eve.typing("000000\n", "login", ann.account(), ann.identity()).stderr())
            .contains("2 logins as");
        ann.logIn();
        ann.shell("touch go");
        unsigned.succeeds();
      } finally {
        Sandbox.stop("operator2");
        Sandbox.stop("operator");
        Sandbox.start("operator");
        Sandbox.kubectl("delete", "namespace", eve.namespace(), "--wait=false").ok();
      }
    }
  }
}
