package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedDiskTest implements DiskContract {
  @TempDir Path root;

  @Override
  public Disk disk() {
    return new SharedDisk();
  }

  @Override
  public String root() {
    return root.toString();
  }

  @Test
  void aFifoInARecordsPlaceIsNeverOpened() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", root + "/ended").start().waitFor()).isZero();
    assertThat(disk().read(root + "/ended", 0, 9)).isEmpty();
    assertThatThrownBy(() -> disk().write(root + "/ended", 0, "x"))
        .hasMessageContaining("not a file");
  }
}
