package dev.slipway.site.sessions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.slurm.Partition;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a cluster offers one login: Slurm's accounts, qualities of service and partitions. */
public record ClusterOffer(List<String> accounts, List<String> qos, List<Partition> partitions) {
  /** Reads the gate's answer: sacctmgr's rows, an empty line, and sinfo's. */
  static ClusterOffer parse(String answer) {
    List<String[]> associations =
        answer
            .lines()
            .takeWhile(line -> !line.isEmpty())
            .map(row -> row.split("\\|", -1))
            .filter(row -> row.length == 2)
            .toList();
    return new ClusterOffer(
        names(associations, 0), names(associations, 1), Partition.parse(answer));
  }

  private static List<String> names(List<String[]> rows, int column) {
    return rows.stream()
        .flatMap(row -> Stream.of(row[column].split(",", -1)))
        .filter(name -> !name.isEmpty())
        .distinct()
        .sorted()
        .toList();
  }

  /** Asks the scheduler once in a while, however many users ask and whatever it answers. */
  static final class Cache {
    private final LoginAccess login;
    private Instant until = Instant.MIN;
    private @Nullable ClusterOffer offer;
    private @Nullable IOException failure;

    Cache(LoginAccess login) {
      this.login = login;
    }

    synchronized ClusterOffer get(Duration lifetime) throws IOException {
      if (Instant.now().isAfter(until)) {
        try {
          offer = parse(new String(login.run(List.of("offer", Partition.SINFO)), UTF_8));
          failure = null;
        } catch (IOException e) {
          failure = e;
        }
        until = Instant.now().plus(lifetime);
      }
      if (failure != null) {
        throw failure;
      }
      return requireNonNull(offer);
    }
  }
}
