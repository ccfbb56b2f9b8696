package dev.slipway.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.init.Probe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The hand-off's contract in images that offer less and less. Each has a read-only root and /tmp.
 */
class InitImagesIT {
  private static final String INIT = "/init/bin/slipway-init";

  /** Enters IMAGE as user 54321, who has no passwd entry; MODE says what /proc and PID 1 are. */
  private static final String ENTER =
      """
      image=$HOME/init-images/$0 mode=$1
      shift
      exec unshare --map-user=54321 --map-group=54321 --keep-caps --mount sh -ec '
        image=$0 mode=$1
        shift
        mount -n --bind -o ro "$image" "$image"
        mount -n --rbind /opt/slipway-init "$image/init"
        [ "$mode" = no-proc ] || mount -n --rbind /proc "$image/proc"
        [ "$mode" != pid-1 ] || set -- --pid --kill-child "$@"
        exec unshare --root="$image" "$@"
      ' "$image" "$mode" "$@"
      """;

  @BeforeAll
  static void makeImages() {
    String script =
        """
        rm -rf init-images && mkdir init-images && cd init-images
        mkdir static glibc && cp -a "$SANDBOX_IMAGE" busybox && chmod -R u+w busybox
        cp --parents -L /bin/sh /etc/nsswitch.conf $(ldd /bin/sh | grep -o '/[^ ]*') glibc
        base64 -d >probe && chmod +x probe
        for image in static busybox glibc; do cp probe $image && mkdir -p $image/init $image/proc; done
        """;
    try {
      Sandbox.loginWithInput(
              "usera",
              Base64.getEncoder().encodeToString(Files.readAllBytes(Path.of(Probe.path()))),
              "sh",
              "-ec",
              script)
          .ok();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Sandbox.Result in(String image, String mode, String... command) {
    return Sandbox.login(
        Stream.concat(Stream.of("sh", "-c", ENTER, image, mode), Stream.of(command))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "glibc, plain",
    "busybox, plain",
    "static, plain",
    "static, no-proc",
    "glibc, pid-1",
    "busybox, pid-1",
    "static, pid-1"
  })
  void theWorkloadGetsTheProcessAsItWas(String image, String mode) {
    String output = in(image, mode, "/probe", "odd", INIT, "--", "/probe", "show").ok();
    Probe.assertSameState(in(image, mode, "/probe", "odd", "/probe", "show").ok(), output);
    assertThat(Probe.pid(output, mode.equals("pid-1") ? "of parent" : "after"))
        .isEqualTo(Probe.pid(output, "before"));
    assertThat(in(image, mode, INIT, "--cpus", "1", "--", "/probe", "show").ok())
        .endsWith("cpus 1");
    assertThat(in(image, mode, INIT, "--", "/missing").exitCode()).isEqualTo(127);
  }

  @Test
  void theImagesAreAsBareAsTheyClaimToBe() {
    assertThat(
            in(
                    "busybox",
                    "pid-1",
                    "/bin/sh",
                    "-c",
                    "echo $$ $(id -u); touch /tmp/x /x 2>&1; whoami 2>&1; ls /lib*/ 2>/dev/null; true")
                .ok()
                .lines())
        .containsExactly(
            "1 54321",
            "touch: /tmp/x: Read-only file system",
            "touch: /x: Read-only file system",
            "whoami: unknown uid 54321");
  }

  @Test
  void asPid1ItReapsOrphansPassesOnSigtermAndExitsAsTheWorkloadDid() {
    assertThat(in("static", "pid-1", INIT, "--", "/probe", "orphan").ok()).isEqualTo("reaped");
    String script =
        "trap 'echo heard; exit 9' TERM; kill -TERM 1; i=0; while [ $((i += 1)) -lt 5000000 ]; do :; done";
    Sandbox.Result result = in("glibc", "pid-1", INIT, "--", "/bin/sh", "-c", script);
    assertThat(result.exitCode() + " " + result.stdout()).isEqualTo("9 heard\n");
    assertThat(in("busybox", "pid-1", INIT, "--", "/bin/sh", "-c", "kill -9 $$").exitCode())
        .isEqualTo(137);
  }
}
