package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What the job's program relies on, of the real file system and of the one in memory. */
interface DiskContract {
  Disk disk();

  /** An empty directory. */
  String root();

  @Test
  default void onlyOneClaimOfADirectoryWinsAndNoneWithoutItsParent() throws IOException {
    assertThat(disk().claimDirectory(root() + "/a")).isTrue();
    assertThat(disk().claimDirectory(root() + "/a")).isFalse();
    assertThatThrownBy(() -> disk().claimDirectory(root() + "/b/c"))
        .isInstanceOf(IOException.class);
    disk().makeDirectories(root() + "/b/c");
    assertThat(disk().list(root())).containsExactlyInAnyOrder("a", "b");
    assertThat(disk().refresh(root(), "b")).containsExactly("b");
  }

  @Test
  default void aWriteLeavesTheRestAndAReadGivesTheEnd() throws IOException {
    String file = root() + "/file";
    disk().write(file, 0, "one two three");
    disk().write(file, 4, "\u00ff\0!");
    assertThat(disk().read(file, 0, 99)).isEqualTo("one \u00ff\0! three");
    assertThat(disk().read(file, 8, 99)).isEqualTo("three");
    assertThat(disk().read(file, 8, 2)).isEqualTo("ee");
    assertThat(disk().read(file, 99, 99)).startsWith("one");
    assertThat(disk().size(file)).isEqualTo(13);
  }

  @Test
  default void aTreeIsCopiedWithItsTimesAndReadInParts() throws IOException {
    disk().makeDirectories(root() + "/tree/inner");
    disk().writeDurably(root() + "/tree/inner/file", 0, "one two");
    disk().copyTree(root() + "/tree", root() + "/copy");

    String copy = root() + "/copy/inner/file";
    assertThat(disk().isCopy(copy, root() + "/tree/inner/file")).isTrue();
    assertThat(disk().readPart(copy, 2, 3)).isEqualTo("e t");
    assertThat(disk().readPart(copy, 9, 3) + disk().readPart(root() + "/none", 0, 3)).isEmpty();
  }

  @Test
  default void whatIsNoFileReadsAsNothingAndCannotBeWritten() {
    assertThat(disk().read(root(), 0, 9) + disk().read(root() + "/none", 0, 9)).isEmpty();
    assertThat(disk().list(root() + "/none")).isEmpty();
    assertThatThrownBy(() -> disk().write(root(), 0, "")).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> disk().write(root() + "/no/file", 0, ""))
        .isInstanceOf(IOException.class);
  }

  @Test
  default void aLinkNeverReplacesAndOutlivesItsFile() throws IOException {
    disk().makeDirectories(root() + "/tree");
    disk().write(root() + "/first", 0, "first");
    disk().write(root() + "/second", 0, "second");
    disk().link(root() + "/first", root() + "/link");
    assertThatThrownBy(() -> disk().link(root() + "/second", root() + "/link"))
        .isInstanceOf(IOException.class);
    assertThat(disk().isSame(root() + "/first", root() + "/link")).isTrue();
    assertThat(disk().isSame(root() + "/second", root() + "/link")).isFalse();
    disk().rename(root() + "/first", root() + "/tree/first");
    disk().symlink(root(), root() + "/tree/up");
    disk().remove(root() + "/tree");
    disk().rename(root() + "/link", root() + "/moved");
    assertThat(disk().list(root())).containsExactlyInAnyOrder("second", "moved");
    assertThat(disk().read(root() + "/moved", 0, 9)).isEqualTo("first");
  }
}
