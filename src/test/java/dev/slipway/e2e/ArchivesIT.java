package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archives of the last commit, built in a clone that is gone by the time they are used. */
class ArchivesIT {
  @TempDir static Path directory;

  @BeforeAll
  static void buildAndUnpack() {
    String script =
        """
        git clone --quiet "file://$PWD" "$0/clone"
        cd "$0/clone"
        mvn --offline --quiet -Dquick -Dmaven.test.skip -Dquarkus.build.skip package
        src/build/archives 1.2.3
        cd ..
        mv clone/target/release .
        rm -rf clone
        (cd release && sha256sum --check SHA256SUMS)
        mkdir 'my tools' bin
        for archive in release/*.tar.gz; do tar -xzf "$archive" -C 'my tools'; done
        ln -s '../my tools/slipway-init/bin/slipway-init' bin/
        """;
    Sandbox.run("bash", "-ec", script, directory.toString()).ok();
  }

  @Test
  void theInitStartsAWorkloadThroughALink() {
    String init = directory.resolve("bin/slipway-init").toString();
    assertThat(Sandbox.run(init, "--", "printenv", "WORLD_SIZE").ok()).isEqualTo("1");
    assertThat(directory.resolve("my tools/slipway-init"))
        .isDirectoryContaining("glob:**/LICENSE")
        .isDirectoryContaining("glob:**/NOTICE");
  }

  @Test
  void thePluginRunsAJobWhenLinkedAsKrewWouldLinkIt() throws IOException {
    Path release = directory.resolve("release");
    JsonNode krew =
        new YAMLMapper().readTree(release.resolve("slurm.yaml").toFile()).at("/spec/platforms/0");
    String archive = Path.of(krew.path("uri").asText()).getFileName().toString();
    assertThat(release.resolve(archive)).hasDigest("SHA-256", krew.path("sha256").asText());
    Path program = directory.resolve("my tools").resolve(krew.path("bin").asText());
    Files.createSymbolicLink(directory.resolve("bin/kubectl-slurm"), program);

    String job = Job.run("archive", "command: [echo, from the archive]").name();
    String script = "PATH=$0/bin:$PATH; kubectl slurm wait $1 && kubectl slurm logs $1";
    assertThat(Sandbox.run("sh", "-c", script, directory.toString(), job).ok())
        .contains("from the archive");
    assertThat(directory.resolve("my tools/kubectl-slurm"))
        .isDirectoryContaining("glob:**/LICENSE")
        .isDirectoryContaining("glob:**/NOTICE");
  }
}
