package dev.limiter.benchmarks;

import java.util.Locale;

/** Prints a Markdown table a row at a time. Headings and formats are cells separated by bars. */
final class Table {
  private final String rowFormat;

  Table(String heading, String rowFormat) {
    this.rowFormat = rowFormat;
    heading(heading);
  }

  void row(Object... cells) {
    print(rowFormat, cells);
  }

  static void heading(String heading) {
    System.out.println("\n| " + heading + " |");
    System.out.println("|---".repeat(heading.split("\\|", -1).length) + "|");
  }

  @SuppressWarnings("AnnotateFormatMethod") // Formats are also held in fields.
  static void print(String rowFormat, Object... cells) {
    System.out.println("| " + String.format(Locale.ROOT, rowFormat, cells) + " |");
  }
}
