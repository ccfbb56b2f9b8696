package dev.slipway.operator.apiserver;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.transfer.RawNames;
import java.io.IOException;
import java.util.List;

/** The subresources {@code remove} and {@code homeremove}. */
final class Removals {
  private Removals() {}

  /** Removes a path, or only the named ones under it. */
  static void serve(FileArea area, Exchange exchange) throws IOException {
    String path = area.expand(requireNonNullElse(exchange.text("path"), "."));
    List<String> only = exchange.paths("only");
    if (!only.stream().allMatch(RawNames::staysInside)) {
      throw new IllegalArgumentException("only must have paths inside " + path);
    }
    List<String> paths =
        only.isEmpty() ? List.of(path) : only.stream().map(one -> path + "/" + one).toList();
    area.access().remove(area.fence(), paths, exchange.flag("recursive"));
    exchange.succeed("removed");
  }
}
