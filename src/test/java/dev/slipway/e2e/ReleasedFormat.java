package dev.slipway.e2e;

import java.nio.file.Path;

/** A layout of job directories that a release has left on clusters. */
enum ReleasedFormat {
  ONE("jobs/%s/.slipway"),
  TWO("records/%s");

  private final String records;

  ReleasedFormat(String records) {
    this.records = records;
  }

  int number() {
    return ordinal() + 1;
  }

  Path fixtures() {
    return Path.of("src/test/resources/released/format-" + number());
  }

  /** Where a run's records are in the state directory. */
  String records(String key) {
    return records.formatted(key);
  }

  /** The name of its init's folder. It is not the real one, which the current build may share. */
  String initDigest() {
    return "0123456789abcde" + number();
  }
}
