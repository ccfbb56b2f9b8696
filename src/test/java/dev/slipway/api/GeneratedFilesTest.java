package dev.slipway.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Run with {@code -Dregenerate} to rewrite the files after a change to the resource classes. */
class GeneratedFilesTest {
  @TempDir Path scratch;

  @Test
  void theCommittedCrdsAndFieldReferenceAreThoseOfTheClasses() throws IOException {
    ObjectNode job = Crds.slurmJob(scratch);
    List<ObjectNode> crds =
        List.of(
            job,
            Crds.slurmService(job, scratch),
            Crds.slurmCluster(scratch),
            Crds.slurmLogin(scratch));
    for (ObjectNode crd : crds) {
      // The chart has a copy and no link, since Flux leaves links out of an artifact.
      for (String folder : List.of("crds", "deploy/chart/resources")) {
        check(
            Path.of(folder, crd.at("/metadata/name").asText() + ".yaml"),
            Crds.YAML.writeValueAsString(crd));
      }
    }
    check(Path.of("docs", "reference.md"), FieldReference.of(crds));
  }

  private static void check(Path file, String generated) throws IOException {
    if (System.getProperty("regenerate") != null) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, generated);
    }
    assertThat(file)
        .as("run mvn test -Dtest=GeneratedFilesTest -Dregenerate")
        .hasContent(generated);
  }
}
