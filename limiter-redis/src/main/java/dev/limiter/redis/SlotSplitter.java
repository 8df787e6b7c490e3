package dev.limiter.redis;

import dev.limiter.redis.Request.Answer;
import dev.limiter.redis.Request.Step;
import dev.limiter.redis.Request.Verb;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** On a Cluster, charges keys in different slots side by side, and refunds them if one refuses. */
@SuppressWarnings("FutureReturnValueIgnored") // Failures reach the caller through the request.
final class SlotSplitter implements Backend {
  private final Link link;

  SlotSplitter(Link link) {
    this.link = link;
  }

  @Override
  public boolean isUp() {
    return link.isUp();
  }

  @Override
  public void flush() {
    link.flush();
  }

  @Override
  public void enqueue(Request request) {
    if (request.steps.size() == 1 || !link.isClustered()) {
      link.enqueue(request);
      return;
    }
    Map<String, List<Step>> byTag =
        request.steps.stream().collect(Collectors.groupingBy(step -> step.key().tag()));
    List<Request> parts =
        byTag.values().stream().map(steps -> new Request(request.verb, steps)).toList();
    parts.forEach(link::enqueue);
    CompletableFuture.allOf(
            parts.stream().map(part -> part.answers).toArray(CompletableFuture[]::new))
        .whenComplete(
            (done, failure) -> {
              if (failure == null) {
                request.answers.complete(combine(request, parts));
              } else {
                request.answers.completeExceptionally(new Request.Failure(true));
              }
            });
  }

  private List<Answer> combine(Request request, List<Request> parts) {
    boolean undo = request.verb == Verb.CHARGE && !parts.stream().allMatch(SlotSplitter::fits);
    IdentityHashMap<Step, Answer> answers = new IdentityHashMap<>();
    for (Request part : parts) {
      for (int i = 0; i < part.steps.size(); i++) {
        Step step = part.steps.get(i);
        Answer answer = part.answers.join().get(i);
        answers.put(step, undo && fits(part) ? refund(step, answer) : answer);
      }
    }
    return request.steps.stream().map(answers::get).toList();
  }

  private static boolean fits(Request part) {
    return part.answers.join().stream().allMatch(Answer::fits);
  }

  private Answer refund(Step step, Answer charged) {
    link.submit(
        new Request(
            Verb.REFUND,
            List.of(new Step(step.key(), step.allowance(), step.cost(), charged.receipt()))));
    return new Answer(
        true,
        charged.used() - step.cost(),
        charged.waitNanos(),
        0,
        charged.reportReceipt(),
        charged.order());
  }
}
