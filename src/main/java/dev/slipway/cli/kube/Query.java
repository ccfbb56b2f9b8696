package dev.slipway.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A URL's query. */
public final class Query {
  private final StringBuilder text = new StringBuilder();

  /** Adds a parameter, unless its value is null. */
  public Query with(String name, @Nullable Object value) {
    if (value != null) {
      text.append(text.length() == 0 ? '?' : '&').append(name).append('=');
      text.append(escape(value.toString()));
    }
    return this;
  }

  /** Two slashes are in no path, so they stand between them. */
  public Query withPaths(String name, List<String> paths) {
    return with(name, String.join("//", paths));
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
