package dev.slipway.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets an omitted list read as an empty one. */
final class Lists {
  private Lists() {}

  static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : List.copyOf(list);
  }
}
