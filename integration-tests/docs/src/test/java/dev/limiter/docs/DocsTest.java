package dev.limiter.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.limiter.http.HttpLimiter;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the docs to the code. */
class DocsTest {
  private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)^ *```(java|xml|properties)\n(.*?)^ *```");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)");

  static Stream<Path> pages() throws IOException {
    return Stream.concat(
        Stream.of(ROOT.resolve("README.md")), files(ROOT.resolve("docs"), ".md").stream());
  }

  private static List<Path> files(Path folder, String extension) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(path -> path.toString().endsWith(extension))
          .filter(path -> !ROOT.relativize(path).toString().contains("target"))
          .toList();
    }
  }

  /** The formatter wraps code at its own width, so white space does not count. */
  private static String squeeze(String code) {
    return code.replaceAll("\\s+", "");
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyExampleIsRealCode(Path page) throws IOException {
    for (Matcher block = BLOCK.matcher(Files.readString(page)); block.find(); ) {
      if (block.group(1).equals("properties")) {
        assertStarts(block.group(2));
        continue;
      }
      List<String> sources = new ArrayList<>();
      for (Path file : files(ROOT, "." + block.group(1))) {
        sources.add(squeeze(Files.readString(file)));
      }
      List<String> pieces =
          Stream.of(block.group(2).split("(?m)^ *// \\.\\.\\.$", -1))
              .map(DocsTest::squeeze)
              .toList();
      assertThat(sources.stream().anyMatch(source -> pieces.stream().allMatch(source::contains)))
          .as("some file holds this example:%n%s", block.group(2))
          .isTrue();
    }
  }

  /** An example may name a Redis, which this test must not call. */
  private static void assertStarts(String settings) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(settings));
    properties.computeIfPresent("store", (name, uri) -> "memory");
    HttpLimiter.Builder builder = HttpLimiter.builder();
    properties.forEach((name, value) -> builder.set((String) name, (String) value));
    assertThatCode(() -> builder.build().close()).as(settings).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsSomewhere(Path page) throws IOException {
    assertThat(
            LINK.matcher(Files.readString(page))
                .results()
                .map(link -> page.resolveSibling(link.group(1))))
        .allMatch(Files::exists);
  }

  @Test
  void theSpeedChartShowsTheFiguresOnItsPage() throws IOException {
    assertThat(ROOT.resolve("docs/performance.svg"))
        .as("run scripts/speed-chart")
        .hasContent(SpeedChart.of(Files.readString(ROOT.resolve("docs/performance.md"))));
  }

  @Test
  void theAlgorithmPageIsWhatTheCodeDoes() throws IOException {
    String page = Files.readString(ROOT.resolve("docs/algorithms.md"));
    assertThat(page).as("run scripts/algorithm-chart").isEqualTo(AlgorithmPage.withTable(page));
    assertThat(ROOT.resolve("docs/algorithms.svg")).hasContent(AlgorithmPage.chart());
  }
}
