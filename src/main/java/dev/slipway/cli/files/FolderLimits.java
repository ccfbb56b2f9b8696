package dev.slipway.cli.files;

import static java.util.stream.Collectors.joining;

import dev.slipway.cli.kube.PluginException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The most that a snapshot may hold. Past it, a data set has usually been taken for code. */
public record FolderLimits(long bytes, long files) {
  public static final FolderLimits DEFAULT = new FolderLimits(2_000_000_000L, 100_000);

  private static final int NAMED = 5;

  /** Whether enough has been counted to say where the files are. A home may hold millions. */
  boolean isFarPast(long counted) {
    return counted / 2 > files;
  }

  void check(Path folder, FolderScan.Contents contents) {
    boolean tooMany = contents.files() > files;
    if (!tooMany && contents.bytes() <= bytes) {
      return;
    }
    Map<String, Long> shares = new TreeMap<>();
    for (LocalFile file : contents.kept()) {
      int slash = file.path().indexOf('/');
      if (!file.isFolder()) {
        String top = slash < 0 ? file.path() : file.path().substring(0, slash + 1);
        shares.merge(top, tooMany ? 1 : file.size(), Long::sum);
      }
    }
    Function<Long, String> amount = tooMany ? Amounts::files : Amounts::bytes;
    throw new PluginException(
        "%s holds %s%s, over the limit of %s. The largest: %s. Name what the job does not need in .slipwayignore, or raise %s"
            .formatted(
                folder,
                isFarPast(contents.files()) ? "at least " : "",
                amount.apply(tooMany ? contents.files() : contents.bytes()),
                amount.apply(tooMany ? files : bytes),
                shares.entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .limit(NAMED)
                    .map(share -> share.getKey() + " (" + amount.apply(share.getValue()) + ")")
                    .collect(joining(", ")),
                tooMany ? "--max-files" : "--max-size"));
  }
}
