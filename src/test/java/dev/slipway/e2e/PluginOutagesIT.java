package dev.slipway.e2e;

import static dev.slipway.e2e.Plugin.mistake;
import static dev.slipway.e2e.Plugin.slurm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.e2e.Plugin.Running;
import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The aggregated API when it is missing or put back, and when the login node is away. */
@Disruptive
class PluginOutagesIT {
  private static final String NAME = "v1alpha1.subresources.slipway.dev";

  @Test
  void jobsRunWithoutTheApiAndItHealsWhenItIsInstalled() {
    APIService service = Sandbox.client().apiServices().withName(NAME).get();
    Sandbox.client().apiServices().withName(NAME).delete();
    String job;
    try {
      job = slurm("submit", "--parsable", "--wait", "--wrap", "echo ran").ok();
      assertThat(mistake("logs", job)).contains("not installed", "APIService " + NAME);
    } finally {
      service.setMetadata(new ObjectMetaBuilder().withName(NAME).build());
      service.getSpec().setCaBundle(null);
      Sandbox.client().apiServices().resource(service).create();
    }
    await()
        .atMost(Job.PATIENCE)
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> slurm("logs", job).stdout().equals("ran\n"));
  }

  @Test
  void aSnapshotGoesOnWhenSshdIsBack(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("new"), Job.unique("content"));
    Sandbox.stop("sshd");
    try (Running snapshot = Running.slurm("snapshot", folder.toString())) {
      try {
        snapshot.expect("trying again");
      } finally {
        Sandbox.start("sshd");
      }

      assertThat(snapshot.exitCode()).as(snapshot.output()).isZero();
    }
  }
}
