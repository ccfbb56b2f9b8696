package dev.slipway.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FairQueueTest {
  @Test
  void aFloodDoesNotStarveALatecomerEvenOneAtATime() {
    FairQueue turns = new FairQueue();
    List<String> waiting = new ArrayList<>(List.of("a1", "a2", "a3", "a4", "b1", "b2"));
    List<String> served = new ArrayList<>();

    for (int most : List.of(1, 1, 1, 3)) {
      served.addAll(turns.pick(waiting.stream(), job -> job.substring(0, 1), most));
      waiting.removeAll(served);
    }

    assertThat(served).containsExactly("a1", "b1", "a2", "b2", "a3", "a4");
  }
}
