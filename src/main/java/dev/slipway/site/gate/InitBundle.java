package dev.slipway.site.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The builds of slipway-init that the operator carries, one for each architecture, and the gate.
 */
public final class InitBundle {
  private final SortedMap<String, Path> files;
  private final byte[] checksums;

  private InitBundle(SortedMap<String, Path> files, byte[] checksums) {
    this.files = files;
    this.checksums = checksums;
  }

  /** Reads an init's folder, or a folder of them. Each names its architecture in the file ARCH. */
  public static InitBundle read(Path root) throws IOException {
    SortedMap<String, Path> files = new TreeMap<>();
    for (Path marker : filesUnder(root.toRealPath(), 2)) {
      if (marker.endsWith("ARCH")) {
        Path folder = marker.resolveSibling("");
        String architecture = Files.readString(marker).strip();
        filesUnder(folder, Integer.MAX_VALUE)
            .forEach(file -> files.put(architecture + "/" + folder.relativize(file), file));
      }
    }
    if (files.isEmpty()) {
      throw new IOException(root + " holds no build of slipway-init");
    }
    StringBuilder checksums =
        new StringBuilder(DigestUtils.sha256Hex(Gate.PROGRAM) + "  " + Gate.NAME + "\n");
    for (Map.Entry<String, Path> file : files.entrySet()) {
      try (InputStream in = Files.newInputStream(file.getValue())) {
        checksums.append(DigestUtils.sha256Hex(in)).append("  ").append(file.getKey()).append('\n');
      }
    }
    return new InitBundle(files, checksums.toString().getBytes(UTF_8));
  }

  /** Names this content on the cluster. */
  String digest() {
    return DigestUtils.sha256Hex(checksums).substring(0, 16);
  }

  void writeTo(OutputStream out) throws IOException {
    GZIPOutputStream gzip =
        new GZIPOutputStream(out, 1 << 16) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        };
    try (gzip;
        Archive archive = new Archive(gzip)) {
      for (Map.Entry<String, Path> file : files.entrySet()) {
        archive.add(file.getKey(), file.getValue());
      }
      archive.add(Gate.NAME, Gate.PROGRAM, 0755);
      archive.add("SHA256SUMS", checksums, 0644);
    }
  }

  private static List<Path> filesUnder(Path folder, int depth) throws IOException {
    try (Stream<Path> paths = Files.walk(folder, depth)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
