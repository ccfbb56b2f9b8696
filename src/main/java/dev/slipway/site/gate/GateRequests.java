package dev.slipway.site.gate;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends calls to the gate on a channel of the pool, and gives a reply for each.
 *
 * @param patience the limit of a request that names none
 * @param meter is told of each request: the verbs that it carried out, and how long it took
 */
record GateRequests(
    ChannelPool channels, Duration patience, BiConsumer<List<String>, Duration> meter) {
  Reply ask(String... call) throws IOException {
    return send(List.of(List.of(call))).get(0);
  }

  List<Reply> send(List<List<String>> calls) throws IOException {
    return send(calls, null, patience);
  }

  List<Reply> send(List<List<String>> calls, GateChannel.@Nullable Payload payload, Duration limit)
      throws IOException {
    GateChannel channel = channels.borrow();
    long began = System.nanoTime();
    List<String> made = new ArrayList<>();
    try {
      List<Reply> replies =
          channel.within(
              limit,
              () -> {
                channel.request(limit, calls);
                if (payload != null) {
                  channel.send(payload);
                }
                return Reply.read(channel, calls.size());
              });
      channels.giveBack(channel);
      for (int i = 0; i < calls.size() && !replies.get(i).has("postponed"); i++) {
        made.add(calls.get(i).get(0));
      }
      return replies;
    } catch (VerbRefused e) {
      channels.giveBack(channel);
      String why = String.valueOf(e.getMessage());
      return Collections.nCopies(calls.size(), new Reply(Map.of("problem", why, "missing", why)));
    } catch (IOException | RuntimeException e) {
      channels.drop(channel);
      throw e;
    } finally {
      meter.accept(made, Duration.ofNanos(System.nanoTime() - began));
    }
  }
}
