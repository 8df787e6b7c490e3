package dev.limiter.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesFileTest extends HttpFixture {
  @TempDir Path folder;

  private Path file() {
    return folder.resolve("rules.properties");
  }

  private void startWith(String text, String... settings) throws IOException {
    Files.writeString(file(), text);
    start(builder(settings).set("rules-file", file().toString()));
  }

  private void change(String text) throws IOException {
    Files.writeString(file(), text);
    clock.advanceSeconds(1);
  }

  private String policy() {
    return send(get("/")).headers().get("RateLimit-Policy");
  }

  @Test
  void usageSurvivesAReload() throws IOException {
    startWith("limit = 3/min");
    assertThat(admitted(9, () -> get("/"))).isEqualTo(3);
    change("limit = 5/min");
    assertThat(admitted(9, () -> get("/"))).isEqualTo(2);
    assertThat(limiter.stats().get("default").admitted()).isEqualTo(5);
  }

  @Test
  void aSymlinkSwapIsSeenThoughSizeAndTimeAreTheSame() throws IOException {
    for (String permits : List.of("1", "2")) {
      Path version =
          Files.createDirectory(folder.resolve("v" + permits)).resolve("rules.properties");
      Files.writeString(version, "limit = " + permits + "/min");
      Files.setLastModifiedTime(version, java.nio.file.attribute.FileTime.fromMillis(0));
    }
    Files.createSymbolicLink(folder.resolve("..data"), Path.of("v1"));
    Files.createSymbolicLink(file(), Path.of("..data/rules.properties"));
    start("rules-file=" + file());
    Files.move(
        Files.createSymbolicLink(folder.resolve("..next"), Path.of("v2")),
        folder.resolve("..data"),
        StandardCopyOption.ATOMIC_MOVE);
    clock.advanceSeconds(1);
    assertThat(policy()).contains("q=2");
  }

  @ParameterizedTest
  @CsvSource({
    "limit = 10, Bad limit",
    "'', holds no settings",
    "# only a comment, holds no settings",
    "lim, Unknown setting",
    "headers = ietf, no rule is left",
    "limit = 1/s~limit = 2/s, set twice",
    "limit = 1/s~max-keys = 5, needs a restart",
    "limit = \\u12, Malformed"
  })
  void aBadFileKeepsTheOldRulesAndLogsWhyOnce(String text, String why) throws IOException {
    startWith("limit = 3/min");
    change(text.replace('~', '\n'));
    clock.advanceSeconds(5);
    assertThat(policy()).contains("q=3");
    assertThat(log.linesWith("Keeping the old rules")).singleElement().asString().contains(why);
    change("limit = 4/min");
    assertThat(policy()).contains("q=4");
  }

  @Test
  void aFileThatVanishesOrIsStillBeingWrittenKeepsTheOldRules() throws IOException {
    startWith("limit = 3/min");
    Files.delete(file());
    clock.advanceSeconds(5);
    assertThat(log.linesWith("NoSuchFileException")).hasSize(1);
    for (String soFar : List.of("limit = 9/s", "limit = 9/s\nkey = ip")) {
      Files.writeString(file(), soFar);
      clock.advanceMillis(500);
      assertThat(policy()).contains("q=3");
    }
  }

  @Test
  void aReloadCannotRemoveARuleThatAnEndpointSpends() throws IOException {
    startWith("rule.api.limit = 3/min");
    Endpoint endpoint = engine.spend("api", 1);
    change("rule.other.limit = 3/min");
    assertThat(log.linesWith("an endpoint spends it")).hasSize(1);
    change("rule.api.limit = 8/min");
    assertThat(Answer.of(engine.check(get("/"), endpoint)).quota()).startsWith("\"api\";r=7;");
  }

  @Test
  void aFileSavedOnWindowsReadsLikeACleanOne() throws IOException {
    startWith(
        "\uFEFF# Limits\r\nlimit = 3/min, \\  \r\n  9/h \t\r\n\r\nkey = global  \r\nheaders = ietf \r\n");
    assertThat(policy()).isEqualTo("\"default-min\";q=3;w=60, \"default-h\";q=9;w=3600");
  }

  @Test
  void otherEncodingsAndNamesSetInBothPlacesAreErrors() throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> startWith("limit = 3/min", "limit=4/min"))
        .withMessageContaining("set twice");
    Files.writeString(file(), "limit = 3/min", java.nio.charset.StandardCharsets.UTF_16);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> start("rules-file=" + file()))
        .withMessageContaining("not UTF-8");
  }
}
