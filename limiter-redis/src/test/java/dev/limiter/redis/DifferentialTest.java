package dev.limiter.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.limiter.Limit;
import dev.limiter.redis.Request.Answer;
import dev.limiter.redis.Request.Step;
import dev.limiter.redis.Request.Verb;
import dev.limiter.spi.Allowance;
import dev.limiter.testing.FakeClock;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the script to the Java: the same random batches must get the same answers. */
class DifferentialTest extends RedisFixture {
  private static final long[] PERMITS = {
    1, 7, 100, 1000, 123_457, 1_000_000_007, 999_999_999_999_999L
  };
  private static final String[] WINDOWS = {"13ms", "s", "min", "day", "3650day"};

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "tolerance=40%",
        "sliding-log",
        "weighted-window",
        "fixed-window",
        "token-bucket"
      })
  void theScriptAgreesWithTheJava(String algorithm) {
    StatefulRedisConnection<byte[], byte[]> connection =
        closing(RedisClient.create(RESOURCES, redis.uri())).connect(ByteArrayCodec.INSTANCE);
    for (int seed = 0; seed < PERMITS.length * WINDOWS.length; seed++) {
      Random random = new Random(seed);
      FakeClock clock = new FakeClock();
      ModelRedis model = new ModelRedis(clock);
      Script script = new Script(clock);
      KeyFormat.Key key = new KeyFormat("t").counter("k", "s" + seed);
      long permits = PERMITS[seed % PERMITS.length];
      String window = "/" + WINDOWS[seed / PERMITS.length] + " " + algorithm;
      List<Allowance> plans =
          Stream.of(permits, 1 + permits / 3)
              .map(
                  n -> algorithm.endsWith("bucket") ? permits + window + " burst=" + n : n + window)
              .map(text -> Allowance.of(Limit.parse(text)))
              .toList();
      long windowMicros = plans.get(0).windowNanos() / 1000;
      List<Step> refunds = new ArrayList<>();

      for (int call = 0; call < 300; call++) {
        long reachMicros =
            random.nextInt(60) == 0
                ? 3 * windowMicros / 2
                : windowMicros / (call % 100 < 60 ? 200 : 20);
        clock.advanceNanos(1000 * random.nextLong(reachMicros + 1));
        List<Request> batch = new ArrayList<>();
        List<List<Answer>> expected = new ArrayList<>();
        for (int i = random.nextInt(3); i >= 0; i--) {
          Request request =
              randomRequest(random, key, plans.get(random.nextInt(12) == 0 ? 1 : 0), refunds);
          List<Answer> answers = model.run(request);
          Step step = request.steps.get(0);
          if (request.verb == Verb.CHARGE && answers.get(0).fits()) {
            refunds.add(new Step(key, step.allowance(), step.cost(), answers.get(0).receipt()));
          }
          batch.add(request);
          expected.add(answers);
        }
        assertThat(script.run(connection, batch).join())
            .as("seed %s, call %s", seed, call)
            .isEqualTo(expected);
      }
    }
  }

  private static Request randomRequest(
      Random random, KeyFormat.Key key, Allowance allowance, List<Step> refunds) {
    long cost = 1 + random.nextLong(1 + allowance.capacity() / (random.nextInt(25) == 0 ? 1 : 60));
    int dice = random.nextInt(200);
    if (dice < 30 && !refunds.isEmpty()) {
      int back = random.nextInt(Math.min(refunds.size(), random.nextBoolean() ? 2 : 80));
      return new Request(Verb.REFUND, List.of(refunds.remove(refunds.size() - 1 - back)));
    }
    Verb verb =
        dice == 199 ? Verb.RESET : dice > 195 ? Verb.RAISE : dice > 175 ? Verb.PEEK : Verb.CHARGE;
    long reported =
        verb != Verb.RESET && random.nextInt(10) == 0
            ? random.nextLong(2 + allowance.slack() / 2)
            : 0;
    return new Request(
        verb, List.of(new Step(key, allowance, verb == Verb.RESET ? 0 : cost, reported)));
  }
}
