package dev.slipway.cli.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.stream.Frame;
import dev.slipway.transfer.stream.FrameWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DownloadTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"../escaped", "/escaped", "a/../../escaped", "link/escaped", "link"})
  void nothingIsWrittenOutsideTheTarget(String path) throws IOException {
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Path target = Files.createDirectories(folder.resolve("target/a")).getParent();
    Files.createSymbolicLink(target.resolve("link"), outside);
    try (Download download = new Download(target)) {
      assertThatThrownBy(() -> download.accept(frame(Frame.Kind.ENTRY, "FILE 1 0 " + path)))
          .hasMessageStartingWith("refused");
    }
    assertThat(outside).isEmptyDirectory();
    assertThat(folder.toFile().list()).containsOnly("outside", "target");
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "../lib/", "./a/../b", "/", "/opt/caf\u00e9"})
  void aLinkIsKeptAsItsTextAndNeverWrittenThrough(String text) throws IOException {
    Files.createSymbolicLink(folder.resolve("link"), Path.of("earlier"));

    try (Download download = new Download(folder)) {
      download.accept(frame(Frame.Kind.ENTRY, "LINK " + RawNames.encode(text).length + " 0 link"));
      download.accept(frame(Frame.Kind.DATA, text));

      assertThatThrownBy(() -> download.accept(frame(Frame.Kind.ENTRY, "FILE 1 0 link/a")))
          .hasMessageStartingWith("refused");
    }

    assertThat(LocalFile.of(folder.resolve("link"), "").link()).isEqualTo(text);
  }

  @Test
  void anInterruptedCopySaysWhereToGoOnAndLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("model"), "old");
    try (Download download = new Download(file)) {
      download.accept(frame(Frame.Kind.ENTRY, "FILE 6 7 "));
      download.accept(frame(Frame.Kind.DATA, "new"));
      assertThat(download.position()).isEqualTo("3 FILE 6 7 ");
      assertThatThrownBy(download::finish).hasMessageContaining("changed while");
    }
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsOnly("model");
  }

  @ParameterizedTest
  @CsvSource({"out/model.pt, model.pt", "out/, out", "., ''", "a/.., ''"})
  void copiesLandInsideAnExistingFolder(String remote, String name) throws IOException {
    assertThat(Download.target(remote, folder)).isEqualTo(folder.toRealPath().resolve(name));
  }

  private static Frame frame(Frame.Kind kind, String text) throws IOException {
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    new FrameWriter(wire).send(kind, text);
    return Frame.read(new ByteArrayInputStream(wire.toByteArray()));
  }
}
