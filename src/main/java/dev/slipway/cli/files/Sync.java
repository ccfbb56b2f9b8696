package dev.slipway.cli.files;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.util.stream.Collectors.toMap;

import dev.slipway.cli.follow.Background;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import dev.slipway.cli.terminal.ProgressBar;
import dev.slipway.transfer.stream.FileEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Makes one folder's content another's, by copying what differs. It goes in batches, each of which
 * stays once it has arrived, so a sync that is run again goes on where the last one stopped.
 *
 * @param delete whether what only the target has is removed
 */
public record Sync(Jobs jobs, Path local, RemotePath remote, boolean delete) {
  private static final long BATCH_BYTES = 256 << 20;

  /** A request has room for the paths, even where each character is escaped. */
  private static final int BATCH_CHARACTERS = 100_000;

  public int upload() throws IOException {
    Supplier<Tree> listing = Background.ahead(this::listTarget);
    List<LocalFile> files = LocalFile.of(local.toRealPath(), "").withAllBelow();
    Tree here = Tree.of(files);
    Tree there = listing.get();
    List<String> surplus = surplus(here, there);
    for (List<String> batch : batches(surplus, path -> path, path -> 0)) {
      remote.remove(jobs, remote.query().with("recursive", true).withPaths("only", batch));
    }
    List<FileEntry> differing = here.differingIn(there);
    Map<String, LocalFile> byPath = files.stream().collect(toMap(LocalFile::path, file -> file));
    ProgressBar bar = new ProgressBar();
    bar.setTotal(bytes(differing));
    for (List<FileEntry> batch : batches(differing, FileEntry::path, FileEntry::size)) {
      Stream<String> paths = Stream.concat(Stream.of(""), batch.stream().map(FileEntry::path));
      new FileUpload("", paths.distinct().map(byPath::get).toList(), bar).send(jobs, remote);
    }
    report("Sent", differing, surplus);
    return 0;
  }

  private Tree listTarget() throws IOException {
    try {
      return Tree.of(jobs, remote);
    } catch (PluginException e) {
      if (e.httpStatus() != HTTP_NOT_FOUND) {
        throw e;
      }
      return Tree.empty();
    }
  }

  public int download() throws IOException, InterruptedException {
    Supplier<Tree> listing = Background.ahead(() -> Tree.of(jobs, remote));
    Path folder = Files.exists(local) ? local.toRealPath() : local.toAbsolutePath();
    Tree here =
        Files.exists(local) ? Tree.of(LocalFile.of(folder, "").withAllBelow()) : Tree.empty();
    Tree there = listing.get();
    List<String> surplus = surplus(there, here);
    for (String path : here.items().keySet()) {
      if (Download.isUnfinished(path) && !there.items().containsKey(path)) {
        Files.delete(LocalNames.under(folder, path));
      }
    }
    for (String path : surplus) {
      removeHere(LocalNames.under(folder, path));
    }
    List<FileEntry> differing = there.differingIn(here);
    Files.createDirectories(folder);
    int exitCode = 0;
    for (List<FileEntry> batch : batches(differing, FileEntry::path, FileEntry::size)) {
      exitCode |=
          new Fetching(jobs, remote)
              .only(batch.stream().map(FileEntry::path).toList(), folder.toRealPath());
    }
    report("Fetched", differing, surplus);
    return exitCode;
  }

  private List<String> surplus(Tree from, Tree to) {
    if (!from.isFolder() || !(to.isFolder() || to.items().isEmpty())) {
      throw new PluginException("sync takes two folders: copy a file with cp");
    }
    if (delete && !from.isWhole()) {
      throw new PluginException(
          "nothing was changed: --delete needs all of FROM, which holds something unreadable, or a socket, pipe or device");
    }
    return delete ? to.surplusTo(from) : List.of();
  }

  private static void removeHere(Path path) throws IOException {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> below = Files.walk(path)) {
        for (Path file : below.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static <T> List<List<T>> batches(
      List<T> all, Function<T, String> path, ToLongFunction<T> size) {
    List<List<T>> batches = new ArrayList<>();
    long bytes = 0;
    int characters = 0;
    for (T one : all) {
      if (batches.isEmpty() || bytes >= BATCH_BYTES || characters >= BATCH_CHARACTERS) {
        batches.add(new ArrayList<>());
        bytes = 0;
        characters = 0;
      }
      batches.get(batches.size() - 1).add(one);
      bytes += size.applyAsLong(one);
      characters += path.apply(one).length() + 2;
    }
    return batches;
  }

  private static long bytes(List<FileEntry> entries) {
    return entries.stream().mapToLong(FileEntry::size).sum();
  }

  private void report(String verb, List<FileEntry> copied, List<String> removed) {
    long files =
        copied.stream()
            .filter(
                entry ->
                    entry.type() != FileEntry.Type.FOLDER && entry.type() != FileEntry.Type.OTHER)
            .count();
    Console.tell(
        verb + " " + Amounts.files(files) + (delete ? ", and removed " + removed.size() : ""));
  }
}
