package dev.slipway.init.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BuildStoreTest {
  private static final BuildStore.State UNDER_WAY = new BuildStore.UnderWay();
  private static final BuildStore.Failed FAILED = new BuildStore.Failed("code 1", "last\nlines\n");

  private final MemoryDisk disk = new MemoryDisk();
  private final BuildStore first = store("a");
  private final BuildStore second = store("b");

  private BuildStore store(String run) {
    return new BuildStore(disk, "/builds/x", run);
  }

  private static BuildStore.State ours(int number) {
    return new BuildStore.Ours("/builds/x/" + number);
  }

  private void finish(int number) throws IOException {
    disk.makeDirectories("/builds/x/" + number + "/out");
    first.finish("/builds/x/" + number);
  }

  @BeforeEach
  void oneBuildsAndTheOtherWaits() throws IOException {
    assertThat(first.look(0)).isEqualTo(ours(1));
    assertThat(second.look(0)).isEqualTo(UNDER_WAY);
  }

  @Test
  void aBuildIsWaitedForWhileItShowsLifeAndThenUsedByAll() throws IOException {
    for (long millis = 0; millis < 600_000; millis += 50_000) {
      first.beat("/builds/x/1", millis);
      assertThat(second.look(millis)).isEqualTo(UNDER_WAY);
    }
    finish(1);
    assertThat(List.of(second.look(0), store("c").look(0)))
        .containsOnly(new BuildStore.Ready("/builds/x/1/out"));
  }

  @Test
  void oneThatFallsSilentIsNeverUsedAndIsMadeAgainElsewhere() throws IOException {
    disk.makeDirectories("/builds/x/1/out");
    assertThat(second.look(59_000)).isEqualTo(UNDER_WAY);
    assertThat(second.look(60_000)).isEqualTo(ours(2));
    assertThat(store("c").look(0)).isEqualTo(UNDER_WAY);
  }

  @Test
  void oneThatIsAbandonedIsTakenUpAtOnce() throws IOException {
    first.abandon("/builds/x/1");
    assertThat(second.look(1)).isEqualTo(ours(2));
  }

  @Test
  void aFailureFailsThoseWhoWaitedAndItsOwnRunButALaterJobTriesAgain() throws IOException {
    first.fail("/builds/x/1", FAILED);
    assertThat(List.of(second.look(1), store("a").look(1))).containsOnly(FAILED);
    assertThat(store("c").look(1)).isEqualTo(ours(2));
  }

  @Test
  void oneThatAPurgeHasTakenIsMadeAgain() throws IOException {
    finish(1);
    disk.remove("/builds/x/1/out");
    assertThat(second.look(1)).isEqualTo(ours(2));
  }
}
