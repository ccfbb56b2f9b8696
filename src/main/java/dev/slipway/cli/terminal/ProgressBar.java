package dev.slipway.cli.terminal;

import java.util.Locale;

/** How far a copy has got, on a terminal. */
public final class ProgressBar {
  private static final int WIDTH = 30;
  private static final long REDRAW_NANOS = 100_000_000;

  private final long began = System.nanoTime();
  private long drawn = began - REDRAW_NANOS;
  private long total;
  private long done;

  public void setTotal(long bytes) {
    total = bytes;
  }

  public void advance(long bytes) {
    done += bytes;
    long now = System.nanoTime();
    if (!Console.showsProgress() || (now - drawn < REDRAW_NANOS && done < total)) {
      return;
    }
    drawn = now;
    double share = Math.min(1, (double) done / Math.max(1, total));
    int filled = (int) (share * WIDTH);
    Console.progress(
        String.format(
            Locale.ROOT,
            "[%s%s] %3.0f%%  %.1f of %.1f MiB  %.1f MiB/s",
            "#".repeat(filled),
            "-".repeat(WIDTH - filled),
            share * 100,
            mebibytes(done),
            mebibytes(total),
            mebibytes(done) / ((now - began) / 1e9)));
  }

  private static double mebibytes(long bytes) {
    return (double) bytes / (1 << 20);
  }
}
