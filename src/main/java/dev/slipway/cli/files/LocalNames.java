package dev.slipway.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.slipway.transfer.RawNames;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Between paths and {@link RawNames}. Java turns a path's bytes into a string by the locale, which
 * loses what is not text there; only a URI keeps them all.
 */
public final class LocalNames {
  private LocalNames() {}

  /** A path as it is spelt, which for a link's target may be relative. */
  public static String text(Path path) {
    String text = path.toString();
    if (isAscii(text)) {
      return text;
    }
    // Under /dev/null there is no folder, to whose URI Java would add a slash.
    String base = "/dev/null/";
    Path relative = path.isAbsolute() ? path.subpath(0, path.getNameCount()) : path;
    String escaped = Path.of(base).resolve(relative).toUri().getRawPath().substring(base.length());
    byte[] bytes = URLDecoder.decode(escaped.replace("+", "%2B"), ISO_8859_1).getBytes(ISO_8859_1);
    return (path.isAbsolute() ? "/" : "") + RawNames.decode(bytes);
  }

  /** What has this name in a folder. */
  public static Path child(Path folder, String name) {
    return isAscii(name) ? folder.resolve(name) : folder.resolve(path(name));
  }

  /** The inverse of {@link #text}. Unlike {@code Path.of}, it keeps a slash at the end. */
  static Path path(String text) {
    String names = text.replaceFirst("^/+", "");
    String escaped = HexFormat.of().withPrefix("%").formatHex(RawNames.encode(names));
    Path absolute = Path.of(URI.create("file:///" + escaped));
    return text.startsWith("/") ? absolute : absolute.subpath(0, absolute.getNameCount());
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  /** What a path from a folder, as {@link LocalFile} has it, leads to. */
  static Path under(Path folder, String path) {
    Path file = folder;
    for (String name : path.split("/", -1)) {
      file = child(file, name);
    }
    return file;
  }
}
