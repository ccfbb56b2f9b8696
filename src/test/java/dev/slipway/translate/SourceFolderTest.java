package dev.slipway.translate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.slipway.api.JobSource;
import dev.slipway.api.SlurmJobSpec;
import dev.slipway.run.JobDirectory;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceFolderTest {
  @ParameterizedTest
  @CsvSource({
    ", /s/jobs/k/source",
    "lab, /s/jobs/k/source/lab",
    "${SLIPWAY_SOURCE}/lab, /s/jobs/k/source/lab",
    "$SCRATCH/a, $SCRATCH/a",
    "~, ~"
  })
  void theWorkingDirectoryIsUnderTheSourceUnlessItIsAbsolute(String given, String expected) {
    Map<String, Object> spec = new HashMap<>(Map.of("source", Map.of("snapshot", "sha256:0")));
    spec.put("workingDir", given);
    assertThat(
            SourceFolder.workingDir(
                new ObjectMapper().convertValue(spec, SlurmJobSpec.class),
                new JobDirectory("/s", "k")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "https://host/a.git, v1.2, ''",
    "ssh://git@host:2222/a.git, feature/x, ''",
    "git@host:a/b.git, , ''",
    "~/a, 0a1b2c3, ''",
    "https://me:word@host/a.git, , url",
    "http://host/a.git, , url",
    "ext::sh, , url",
    "--upload-pack=x:y, , url",
    "relative/path, , url",
    "/a, --all, revision",
    "/a, main:main, revision"
  })
  void onlyPlainAddressesAndRevisionsReachGit(String url, String revision, String faultyField) {
    String fault = "";
    try {
      SourceFolder.check(new JobSource(null, new JobSource.Git(url, revision, null)));
    } catch (InvalidJob e) {
      fault = e.getMessage().replaceFirst("spec\\.source\\.git\\.(\\w+): .*", "$1");
    }
    assertThat(fault).isEqualTo(faultyField);
  }
}
