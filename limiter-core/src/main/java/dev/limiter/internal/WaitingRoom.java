package dev.limiter.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.limiter.spi.Charge;
import dev.limiter.spi.Counters;
import dev.limiter.spi.Outcome;
import dev.limiter.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lines of callers who wait for permits, one line for each key.
 *
 * <p>Nothing is reserved. Only the head of a line asks the store; when refused, it sleeps for
 * exactly the wait it was given and asks again. So a waiter who leaves has cost nothing, and this
 * works with every algorithm and store. The room's monitor guards every line, and is never held
 * while asking the store or completing a future.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A store's futures never fail.
public final class WaitingRoom {
  /** The cap on waiters where nothing else is known. */
  public static final int DEFAULT_MAX_WAITERS = 10_000;

  /** Keeps sums of waits and times from overflowing. */
  private static final long LONGEST_WAIT_NANOS = Long.MAX_VALUE / 8;

  /** The wait given to a caller who is refused for lack of a place, not of permits. */
  private static final long BUSY_RETRY_NANOS = SECONDS.toNanos(1);

  /** A request for permits that may wait. */
  public static final class Ticket {
    private final List<Charge> charges;
    private final long[] maxWaitNanos;
    private final int maxWaiters;
    private volatile boolean waited;

    /**
     * Creates a ticket.
     *
     * @param charges made all together, or not at all
     * @param maxWaitNanos for each charge, how long its counter may keep the caller waiting
     * @param maxWaiters the caller is refused if the room already holds this many
     */
    public Ticket(List<Charge> charges, long[] maxWaitNanos, int maxWaiters) {
      this.charges = charges;
      this.maxWaitNanos = maxWaitNanos;
      this.maxWaiters = maxWaiters;
    }

    /** Returns a ticket with the same longest wait for every charge. */
    public static Ticket of(List<Charge> charges, Duration maxWait, int maxWaiters) {
      long[] maxWaitNanos = new long[charges.size()];
      // At least 1 ns, so that a caller who will not wait still does not jump the line.
      Arrays.fill(maxWaitNanos, Math.max(1, NANOSECONDS.convert(maxWait)));
      return new Ticket(charges, maxWaitNanos, maxWaiters);
    }

    /** Returns whether the answer came after a time in line. */
    public boolean waited() {
      return waited;
    }

    private boolean canOutwait(List<Outcome> outcomes, long elapsedNanos) {
      for (int i = 0; i < outcomes.size(); i++) {
        Outcome outcome = outcomes.get(i);
        long leftNanos = Math.min(maxWaitNanos[i], LONGEST_WAIT_NANOS) - elapsedNanos;
        if (outcome.status() == Outcome.Status.UNAVAILABLE
            || (!outcome.allows() && outcome.waitNanos() > leftNanos)) {
          return false;
        }
      }
      return true;
    }

    private List<CounterId> lineId() {
      List<CounterId> id = new ArrayList<>(charges.size());
      for (int i = 0; i < charges.size(); i++) {
        if (maxWaitNanos[i] > 0) {
          id.add(CounterId.of(charges.get(i)));
        }
      }
      return id;
    }
  }

  private record CounterId(Counters counters, String key) {
    static CounterId of(Charge charge) {
      return new CounterId(charge.counters(), charge.key());
    }
  }

  private static final class Line {
    final List<CounterId> id;

    /**
     * By arrival, not by joining: a remote store's refusal can come after a later caller has
     * joined.
     */
    final TreeSet<Waiter<?>> waiters =
        new TreeSet<>(Comparator.comparingLong(waiter -> waiter.place));

    /** An earlier arrival takes its place only between two questions to the store. */
    private @Nullable Waiter<?> head;

    /** The waiters' costs, summed for each counter in {@link #id}. */
    final long[] permits;

    /** The head's wake-up, or null while the line is being served. */
    @Nullable Future<?> alarm;

    /** Permits came back while the store was being asked, so its answer may be out of date. */
    boolean askAgain;

    Line(List<CounterId> id) {
      this.id = id;
      this.permits = new long[id.size()];
    }

    void add(Waiter<?> waiter) {
      waiters.add(waiter);
      head = head();
    }

    @Nullable Waiter<?> head() {
      if (head == null || !waiters.contains(head)) {
        head = waiters.isEmpty() ? null : waiters.first();
      }
      return head;
    }

    /** Adds or removes a ticket's permits, and returns for each charge what was there before. */
    long[] count(Ticket ticket, int sign) {
      long[] before = new long[ticket.charges.size()];
      for (int i = 0, counter = 0; i < before.length; i++) {
        Charge charge = ticket.charges.get(i);
        if (ticket.maxWaitNanos[i] > 0) {
          before[i] = permits[counter];
          permits[counter++] += sign * Math.min(charge.cost(), charge.allowance().capacity());
        }
      }
      return before;
    }
  }

  private final class Waiter<R> {
    final Ticket ticket;
    final Function<List<Outcome>, R> toResult;
    final CompletableFuture<R> result = new CompletableFuture<>();
    final long arrivedNanos = timer.nanoTime();
    final long place = arrivals.incrementAndGet();
    @Nullable Future<?> deadline;

    Waiter(Ticket ticket, Function<List<Outcome>, R> toResult) {
      this.ticket = ticket;
      this.toResult = toResult;
    }

    boolean canOutwait(List<Outcome> outcomes) {
      return ticket.canOutwait(outcomes, timer.nanoTime() - arrivedNanos);
    }

    void answer(List<Outcome> outcomes) {
      if (!result.complete(toResult.apply(outcomes))) {
        undo(ticket, outcomes);
      }
    }
  }

  private final Store store;
  private final Timer timer;
  private final Map<List<CounterId>, Line> lines = new ConcurrentHashMap<>();
  private final AtomicLong arrivals = new AtomicLong();
  private int waiterCount;
  private boolean closed;

  /** Creates an empty room. */
  public WaitingRoom(Store store, Timer timer) {
    this.store = store;
    this.timer = timer;
  }

  /** Blocks until the ticket's charges are made or refused. */
  public List<Outcome> acquire(Ticket ticket) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    CompletableFuture<List<Outcome>> result = acquireAsync(ticket, outcomes -> outcomes);
    try {
      return result.get();
    } catch (InterruptedException e) {
      if (!result.cancel(false)) {
        undo(ticket, result.join());
      }
      throw e;
    } catch (ExecutionException e) {
      throw new AssertionError("A waiter is only ever answered or cancelled", e);
    }
  }

  /** Completes when the ticket's charges are made or refused. Cancelling it charges nothing. */
  public <R> CompletableFuture<R> acquireAsync(Ticket ticket, Function<List<Outcome>, R> toResult) {
    boolean behindOthers = !lines.isEmpty() && lines.containsKey(ticket.lineId());
    CompletableFuture<List<Outcome>> asked =
        behindOthers ? null : store.tryAcquireAll(ticket.charges);
    if (asked != null && asked.isDone() && Outcome.allAllow(asked.join())) {
      return completedFuture(toResult.apply(asked.join()));
    }
    Waiter<R> waiter = new Waiter<>(ticket, toResult);
    if (asked == null) {
      join(waiter, null);
    } else {
      offStoreThread(asked)
          .thenAccept(
              outcomes -> {
                if (Outcome.allAllow(outcomes) || !waiter.canOutwait(outcomes)) {
                  waiter.answer(outcomes);
                } else {
                  join(waiter, outcomes);
                }
              });
    }
    return waiter.result;
  }

  /** Tells whoever waits for exactly these counters that permits have come back early. */
  public void wake(List<Charge> charges) {
    Line line = lines.isEmpty() ? null : lines.get(charges.stream().map(CounterId::of).toList());
    if (line != null) {
      wake(line);
    }
  }

  /** Refuses every waiter, and lets no one else wait. */
  public void close() {
    Map<Waiter<?>, Line> everyone = new LinkedHashMap<>();
    synchronized (this) {
      closed = true;
      lines.values().forEach(line -> line.waiters.forEach(waiter -> everyone.put(waiter, line)));
    }
    everyone.forEach((waiter, line) -> evict(line, waiter));
  }

  private void join(Waiter<?> waiter, @Nullable List<Outcome> refusal) {
    Ticket ticket = waiter.ticket;
    Line line;
    long[] permitsAhead;
    boolean admitted;
    boolean opensLine;
    synchronized (this) {
      line = requireNonNullElse(lines.get(ticket.lineId()), new Line(ticket.lineId()));
      admitted = !closed && waiterCount < ticket.maxWaiters;
      permitsAhead = line.count(ticket, admitted ? 1 : 0);
      opensLine = admitted && lines.putIfAbsent(line.id, line) == null;
      if (admitted) {
        waiterCount++;
        line.add(waiter);
      }
      if (admitted && !opensLine) {
        setDeadline(line, waiter);
      }
    }
    if (!admitted) {
      refuse(waiter, permitsAhead);
      return;
    }
    waiter.result.whenComplete((answer, cancelled) -> withdraw(line, waiter));
    if (!opensLine) {
      forecast(ticket, permitsAhead).thenAccept(outcomes -> judge(line, waiter, outcomes));
    } else if (refusal == null || settle(line, waiter, refusal)) {
      serve(line);
    }
  }

  private void setDeadline(Line line, Waiter<?> waiter) {
    long longestNanos = Arrays.stream(waiter.ticket.maxWaitNanos).max().orElse(0);
    long elapsedNanos = timer.nanoTime() - waiter.arrivedNanos;
    long leftNanos = Math.min(longestNanos, LONGEST_WAIT_NANOS) - elapsedNanos;
    if (waiter.deadline != null) {
      waiter.deadline.cancel(false);
    }
    waiter.deadline = timer.schedule(() -> expire(line, waiter), leftNanos);
  }

  /** Sends a newcomer away at once if the line ahead is too long for it. */
  private void judge(Line line, Waiter<?> waiter, List<Outcome> forecast) {
    if (waiter.canOutwait(forecast)) {
      waiter.ticket.waited = true;
    } else if (leaveUnlessHead(line, waiter)) {
      waiter.answer(forecast);
    }
  }

  /** Serves heads until one has to sleep. It loops, so a long line cannot overflow the stack. */
  private void serve(Line line) {
    for (Waiter<?> next; (next = nextHead(line)) != null; ) {
      Waiter<?> head = next;
      CompletableFuture<List<Outcome>> asked =
          offStoreThread(store.tryAcquireAll(head.ticket.charges));
      if (!asked.isDone()) {
        asked.thenAccept(
            outcomes -> {
              if (settle(line, head, outcomes)) {
                serve(line);
              }
            });
        return;
      }
      if (!settle(line, head, asked.join())) {
        return;
      }
    }
  }

  private synchronized @Nullable Waiter<?> nextHead(Line line) {
    line.askAgain = false;
    if (line.waiters.isEmpty()) {
      lines.remove(line.id);
    }
    Waiter<?> head = line.head();
    if (head != null && head != line.waiters.first()) {
      setDeadline(line, head);
      line.head = line.waiters.first();
    }
    return line.head();
  }

  /** Answers the head or puts it to sleep. Returns whether to go on serving the line. */
  private boolean settle(Line line, Waiter<?> head, List<Outcome> outcomes) {
    if (Outcome.allAllow(outcomes) || !head.canOutwait(outcomes)) {
      leave(line, head);
      head.answer(outcomes);
      return true;
    }
    head.ticket.waited = true;
    long waitNanos = Collections.min(outcomes, Outcome.TIGHTEST_FIRST).waitNanos();
    synchronized (this) {
      if (line.askAgain || line.head() != head) {
        return true;
      }
      line.alarm = timer.schedule(() -> wake(line), waitNanos);
      return false;
    }
  }

  private void wake(Line line) {
    synchronized (this) {
      if (line.alarm == null) {
        line.askAgain = true;
        return;
      }
      line.alarm.cancel(false);
      line.alarm = null;
    }
    serve(line);
  }

  private void withdraw(Line line, Waiter<?> waiter) {
    if (!leaveUnlessHead(line, waiter) && leave(line, waiter)) {
      wake(line);
    }
  }

  /** The head is spared: it is due in time, or it would have been refused. */
  private void expire(Line line, Waiter<?> waiter) {
    if (leaveUnlessHead(line, waiter)) {
      refuse(waiter, new long[waiter.ticket.charges.size()]);
    }
  }

  private void evict(Line line, Waiter<?> waiter) {
    if (leave(line, waiter)) {
      refuse(waiter, new long[waiter.ticket.charges.size()]);
    }
  }

  private synchronized boolean leaveUnlessHead(Line line, Waiter<?> waiter) {
    return line.head() != waiter && leave(line, waiter);
  }

  private synchronized boolean leave(Line line, Waiter<?> waiter) {
    if (!line.waiters.remove(waiter)) {
      return false;
    }
    waiterCount--;
    line.count(waiter.ticket, -1);
    if (waiter.deadline != null) {
      waiter.deadline.cancel(false);
    }
    return true;
  }

  private CompletableFuture<List<Outcome>> forecast(Ticket ticket, long[] permitsAhead) {
    List<QueueForecast> forecasts =
        IntStream.range(0, permitsAhead.length)
            .mapToObj(i -> new QueueForecast(ticket.charges.get(i), permitsAhead[i]))
            .toList();
    return offStoreThread(store.peekAll(forecasts.stream().map(QueueForecast::probe).toList()))
        .thenApply(
            probes ->
                IntStream.range(0, probes.size())
                    .mapToObj(i -> forecasts.get(i).read(probes.get(i)))
                    .toList());
  }

  /** Refuses a waiter who has no place in line, even if there happens to be room just now. */
  private void refuse(Waiter<?> waiter, long[] permitsAhead) {
    Charge first = waiter.ticket.charges.get(0);
    Outcome busy =
        new Outcome(
            first.allowance(), Outcome.Status.EXCEEDS, first.cost(), 0, BUSY_RETRY_NANOS, 0, null);
    forecast(waiter.ticket, permitsAhead)
        .thenAccept(
            forecast -> {
              List<Outcome> outcomes = new ArrayList<>(forecast);
              if (Outcome.allAllow(outcomes)) {
                outcomes.set(0, busy);
              }
              waiter.answer(outcomes);
            });
  }

  /** Callers chain their own work to an answer, and that must not stall the store's I/O. */
  private <T> CompletableFuture<T> offStoreThread(CompletableFuture<T> answer) {
    return answer.isDone() ? answer : answer.thenApplyAsync(value -> value, timer);
  }

  private void undo(Ticket ticket, List<Outcome> outcomes) {
    if (Outcome.allAllow(outcomes)) {
      for (int i = 0; i < outcomes.size(); i++) {
        Charge charge = ticket.charges.get(i);
        charge.counters().refund(charge.key(), outcomes.get(i));
      }
    }
  }
}
