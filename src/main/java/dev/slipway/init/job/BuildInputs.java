package dev.slipway.init.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slipway.transfer.Glob;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The files of a source that a build may see. A link stands for what it leads to.
 *
 * @param names from the root
 */
record BuildInputs(Path root, SortedSet<String> names) {
  /**
   * Throws if a glob matches nothing, since a build would then be shared by sources that differ.
   */
  static BuildInputs find(Path source, List<String> globs) throws IOException {
    SortedSet<String> names = new TreeSet<>();
    for (String text : globs) {
      List<String> found = matches(source, Glob.parse(text));
      if (found.isEmpty()) {
        throw new IOException("build.inputs: nothing in the source matches " + text);
      }
      names.addAll(found);
    }
    return new BuildInputs(source, names);
  }

  /** Only what may hold a match is walked, and no link to a folder unless the glob names it. */
  private static List<String> matches(Path source, Glob glob) throws IOException {
    Path folder = source.resolve(glob.folder());
    List<String> found = new ArrayList<>();
    for (String top : requireNonNullElse(folder.toFile().list(), new String[0])) {
      if (glob.covers(top) || new Glob("", glob.names().subList(0, 1)).matches(top)) {
        Path start = folder.resolve(top);
        start = glob.covers(top) && Files.exists(start) ? start.toRealPath() : start;
        try (Stream<Path> paths = Files.walk(start)) {
          for (Path file : paths.filter(Files::isRegularFile).toList()) {
            String name = Path.of(top).resolve(start.relativize(file)).toString();
            if (glob.covers(name)) {
              found.add(glob.folder() + name);
            }
          }
        }
      }
    }
    return found;
  }

  /** Of these files, and of whatever else decides what the build comes to. */
  String digest(List<String> recipe) throws IOException {
    MessageDigest all = sha256();
    for (String part : recipe) {
      all.update(sha256().digest(part.getBytes(ISO_8859_1)));
    }
    for (String name : names) {
      Path file = root.resolve(name);
      all.update((name + "\0" + Files.isExecutable(file) + "\0").getBytes(ISO_8859_1));
      try (DigestInputStream in = new DigestInputStream(Files.newInputStream(file), sha256())) {
        in.transferTo(OutputStream.nullOutputStream());
        all.update(in.getMessageDigest().digest());
      }
    }
    return HexFormat.of().formatHex(all.digest(), 0, 16);
  }

  BuildInputs copyTo(Path folder) throws IOException {
    Files.createDirectories(folder);
    for (String name : names) {
      Files.createDirectories(requireNonNull(folder.resolve(name).getParent()));
      Files.copy(root.resolve(name), folder.resolve(name));
    }
    return new BuildInputs(folder, names);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
