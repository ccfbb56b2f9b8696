package dev.slipway.translate.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageReferenceTest {
  @ParameterizedTest
  @CsvSource({
    "busybox,                          docker.io,        library/busybox, latest",
    "python:3.12-slim,                 docker.io,        library/python,  3.12-slim",
    "lab/train_x__y--z:V1,             docker.io,        lab/train_x__y--z, V1",
    "index.docker.io/busybox,          docker.io,        library/busybox, latest",
    "docker://Hub.Example.org/a/b/c:2, hub.example.org,  a/b/c,           2",
    "registry:5000/busybox,            registry:5000,    busybox,         latest",
    "registry:5000,                    docker.io,        library/registry, 5000",
    "localhost/a,                      localhost,        a,               latest",
    "[::1]:5000/a,                     [::1]:5000,       a,               latest"
  })
  void aNameIsReadAsAPodReadsIt(String image, String registry, String repository, String tag) {
    assertThat(ImageReference.parse(image))
        .isEqualTo(new ImageReference(registry, repository, tag, ""));
  }

  @ParameterizedTest
  @CsvSource({
    "busybox,                       registry-1.docker.io",
    "docker.io/lab/train,           registry-1.docker.io",
    "docker.io.example.org/busybox, docker.io.example.org",
    "registry:5000/busybox,         registry:5000"
  })
  void onlyDockerHubIsAskedUnderAnotherName(String image, String host) {
    assertThat(ImageReference.parse(image).variables()).contains(" registry_host=" + host + " ");
  }

  @Test
  void aDigestIsKeptBesideATag() {
    String digest = "sha256:" + "0a".repeat(32);
    assertThat(ImageReference.parse("a.org/b:c@" + digest))
        .isEqualTo(new ImageReference("a.org", "b", "c", digest));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Busybox",
        "a b",
        "a:",
        "a//b",
        "./a",
        "~/a",
        "$HOME/a",
        "images/train.sif",
        "a@sha256:12",
        "https://a.org/b",
        "a:$(id)",
        "-a",
        "a\n"
      })
  void anythingElseIsRefusedByName(String image) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ImageReference.parse(image))
        .withMessageStartingWith("image \"" + image + "\" is neither");
  }

  @Test
  void aHugeNameIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ImageReference.parse("a/".repeat(100_000) + "a"))
        .withMessageEndingWith("at most 512 characters)");
  }
}
