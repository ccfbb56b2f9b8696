package dev.slipway.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Columns as kubectl prints them. */
public final class Table {
  private static final int GAP = 3;

  private final List<List<String>> rows = new ArrayList<>();

  /** An empty cell shows as "<none>". */
  public Table add(List<String> cells) {
    rows.add(cells.stream().map(cell -> cell.isEmpty() ? "<none>" : cell).toList());
    return this;
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length - 1; column++) {
        text.append(row.get(column))
            .append(" ".repeat(widths[column] - row.get(column).length() + GAP));
      }
      text.append(row.get(widths.length - 1)).append('\n');
    }
    return text.toString();
  }
}
