package dev.slipway.cli.files;

import dev.slipway.cli.follow.Frames;
import dev.slipway.cli.kube.Answer;
import dev.slipway.cli.kube.Jobs;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.transfer.RawNames;
import dev.slipway.transfer.stream.FileEntry;
import dev.slipway.transfer.stream.Frame;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All that a folder holds, here or on the cluster, by paths from it. The folder's own is empty. */
public record Tree(NavigableMap<String, Item> items) {

  /**
   * A file, folder or link.
   *
   * @param link a link's text, or else empty
   */
  public record Item(FileEntry entry, String link) {
    /** As for rsync, files are the same if their sizes and times are. */
    boolean isSameAs(Item other) {
      return entry.type() == other.entry.type()
          && switch (entry.type()) {
            case FOLDER, LINK -> link.equals(other.link);
            case FILE, PROGRAM -> entry.equals(other.entry);
            case OTHER -> false;
          };
    }

    /** Whether one cannot simply be written over the other. */
    boolean isInTheWayOf(Item other) {
      return Stream.of(FileEntry.Type.FOLDER, FileEntry.Type.LINK)
          .anyMatch(type -> (entry.type() == type) != (other.entry.type() == type));
    }
  }

  static Tree empty() {
    return new Tree(new TreeMap<>());
  }

  static Tree of(List<LocalFile> files) throws IOException {
    Tree tree = empty();
    for (LocalFile file : files) {
      tree.items.put(file.path(), new Item(file.entry(), file.link()));
    }
    return tree;
  }

  static Tree of(Jobs jobs, RemotePath folder) throws IOException {
    Tree tree = empty();
    try (Answer answer = folder.read(jobs, folder.query().with("list", true).with("deep", true))) {
      Frames.receive(answer, tree::add).orElseThrow(Frames::cutOff);
    }
    if (!tree.items.containsKey("")) {
      throw new PluginException("the operator is too old for sync: upgrade it, or use cp");
    }
    return tree;
  }

  /** A link's text follows it, and entries come in the order of their paths. */
  private void add(Frame frame) {
    if (frame.kind() == Frame.Kind.ENTRY) {
      FileEntry entry = FileEntry.parse(frame.text());
      items.put(entry.path(), new Item(entry, ""));
    } else {
      FileEntry link = items.lastEntry().getValue().entry();
      items.put(link.path(), new Item(link, RawNames.decode(frame.bytes())));
    }
  }

  boolean isFolder() {
    Item root = items.get("");
    return root != null && root.entry().type() == FileEntry.Type.FOLDER;
  }

  /** Whether nothing in it is hidden from a listing, as what an unreadable folder holds is. */
  boolean isWhole() {
    return items.values().stream().noneMatch(item -> item.entry().type() == FileEntry.Type.OTHER);
  }

  /** What the other tree lacks, or has otherwise. A folder comes before what it holds. */
  public List<FileEntry> differingIn(Tree other) {
    return items.values().stream()
        .filter(item -> other.at(item).filter(item::isSameAs).isEmpty())
        .map(Item::entry)
        .toList();
  }

  /** The topmost of what must go for this tree to become the other. */
  public List<String> surplusTo(Tree other) {
    Set<String> surplus = new LinkedHashSet<>();
    items.forEach(
        (path, item) -> {
          if (other.at(item).map(item::isInTheWayOf).orElse(true)) {
            surplus.add(path);
          }
        });
    return surplus.stream()
        .filter(
            path ->
                !path.contains("/") || !surplus.contains(path.substring(0, path.lastIndexOf('/'))))
        .toList();
  }

  private Optional<Item> at(Item elsewhere) {
    return Optional.ofNullable(items.get(elsewhere.entry().path()));
  }
}
