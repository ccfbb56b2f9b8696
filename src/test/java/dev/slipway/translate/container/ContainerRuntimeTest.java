package dev.slipway.translate.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.slipway.shell.Shell;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContainerRuntimeTest {
  @ParameterizedTest
  @CsvSource({
    ",             podman singularity apptainer, Apptainer",
    "auto,         apptainer pyxis,              Pyxis",
    "Auto,         podman singularity,           Singularity",
    "auto,         podman ch-run,                Charliecloud",
    "auto,         podman,                       Podman",
    "auto,         nothing,",
    "podman,       apptainer,                    Podman",
    "run {image},  apptainer,                    Template"
  })
  void aSettingWinsOverDetection(String setting, String programs, String chosen) {
    assertThat(
            ContainerRuntime.choose(setting, List.of(programs.split(" ")))
                .map(ContainerRuntime::name)
                .orElse(null))
        .isEqualTo(chosen);
  }

  @ParameterizedTest
  @CsvSource({"Docker, \"Docker\" is not auto", "run {image} {mounts}, has {mounts}"})
  void anUnknownRuntimeOrPlaceholderIsNamed(String setting, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ContainerRuntime.choose(setting, List.of()))
        .withMessageContaining(message);
  }

  @Test
  void aTemplateThatCannotTakeAPullSecretSaysSo() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CommandTemplate.parse("run {image}").script("a", true))
        .withMessageContaining("{authfile}");
  }

  @Test
  void aTemplateRepeatsItsMountWordsAndLeavesValuesAsTheyAre() throws Exception {
    String template = "env -v{source}:{target}:{mode} --auth={authfile} -w{directory} $X {image}";
    assertThat(words(template, "odd {mode} & $image", "/my data"))
        .containsExactly(
            "env", "-v/a:/mnt:rw", "-v/my data:/mnt/b:ro", "-w/job", "$X", "odd {mode} & $image");
  }

  @Test
  void pyxisIsGivenOptionsOfSrun() throws Exception {
    assertThat(words("Pyxis", "/dev/null", "/b"))
        .containsExactly(
            "--container-image=/dev/null",
            "--container-mounts=/a:/mnt,/tmp:/tmp,/b:/mnt/b:ro,/var/tmp:/var/tmp",
            "--container-workdir=/job",
            "--container-env=CUDA_VISIBLE_DEVICES,ROCR_VISIBLE_DEVICES,SLURM_JOB_ID",
            "--container-readonly",
            "--no-container-entrypoint",
            "--no-container-remap-root");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/a b", "/a,b", "/a:b", "/$HOME", "/`id`"})
  void aPathThatPyxisWouldMisreadIsRefused(String path) throws Exception {
    assertThat(words("Pyxis", "/dev/null", path))
        .singleElement()
        .asString()
        .startsWith(path + " cannot be mounted at /mnt/b");
  }

  /** What the runtime's shell puts before the init. */
  private static List<String> words(String runtime, String image, String mounted)
      throws IOException, InterruptedException {
    String script =
        """
        image=%s directory=/job secrets=/nowhere
        mount_sources=(%s /a /second) mount_targets=(/mnt/b /mnt/ /mnt) mount_modes=(ro rw rw)
        fail() { echo "$1"; exit; }
        share() { mount_sources+=("$1") mount_targets+=("$1") mount_modes+=(rw); }
        %s
        prepare_container
        printf '%%s\\n' "${container[@]}"
        """
            .formatted(
                Shell.quote(image),
                Shell.quote(mounted),
                ContainerRuntime.choose(runtime, List.of()).orElseThrow().script(image, false));
    ProcessBuilder bash =
        new ProcessBuilder(
            "env", "-i", "HOME=/", "SLURM_JOB_ID=1", "PATH=/usr/bin:/bin", "bash", "-c", script);
    Process process = bash.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output.lines().toList();
  }
}
