package dev.slipway.e2e;

import dev.slipway.run.JobDirectory;
import dev.slipway.site.LoginNode;
import dev.slipway.site.LoginNodeContract;
import dev.slipway.site.Transport;
import dev.slipway.site.gate.Gate;
import dev.slipway.site.gate.GateNode;
import dev.slipway.site.gate.InitBundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The real gate, over the real sshd, before the real Slurm. */
class LoginNodeIT implements LoginNodeContract {
  @TempDir Path init;
  private final String stateDir = "/home/usera/" + Job.unique("contract");
  private final Transport ssh = SshLogins.as("usera");
  private LoginNode node;

  @BeforeEach
  void connect() throws IOException {
    Files.writeString(init.resolve("ARCH"), "none");
    node =
        new GateNode(
            new Gate(ssh, true, Gate.PATIENCE),
            InitBundle.read(init),
            (verbs, took) -> {},
            InstantSource.system());
  }

  @AfterEach
  void disconnect() {
    ssh.close();
  }

  @Override
  public LoginNode node() {
    return node;
  }

  @Override
  public String stateDir() {
    return stateDir;
  }

  @Override
  public void tellNews(JobDirectory run) {
    Sandbox.login("touch", run.spool()).ok();
  }
}
