package dev.sluice.e2e.harness;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** Requests in the background, numbered from zero, with every answer kept. */
public final class Load implements AutoCloseable {
    private static final int MOST_REQUESTS = 100_000;

    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final AtomicInteger sent = new AtomicInteger();
    private final List<Thread> senders = new ArrayList<>();
    private final IntFunction<CompletableFuture<Answer>> send;
    private volatile int perSecond;
    private volatile boolean stopped;

    private Load(IntFunction<CompletableFuture<Answer>> send) {
        this.send = send;
    }

    /** Requests arrive at this rate, however slowly they are answered. */
    public static Load atRate(int perSecond, IntFunction<CompletableFuture<Answer>> send) {
        var load = new Load(send);
        load.changeRate(perSecond);
        load.spawn(() -> {
            long due = System.nanoTime();
            while (load.goesOn()) {
                var unused = load.sendOne();
                due += Duration.ofSeconds(1).toNanos() / load.perSecond;
                LockSupport.parkNanos(due - System.nanoTime());
            }
        });
        return load;
    }

    /** Each client sends its next request when its last is answered. */
    public static Load fromClients(int clients, IntFunction<CompletableFuture<Answer>> send) {
        var load = new Load(send);
        for (int i = 0; i < clients; i++) {
            load.spawn(() -> {
                while (load.goesOn()) {
                    load.sendOne().join();
                }
            });
        }
        return load;
    }

    public void changeRate(int perSecond) {
        this.perSecond = perSecond;
    }

    public List<Answer> answers() {
        return List.copyOf(answers);
    }

    /** Waits for so many further answers, and returns them. */
    public List<Answer> awaitMore(int count) {
        int before = answers.size();
        await(count + " more answers").until(() -> answers.size() >= before + count);
        return answers().subList(before, before + count);
    }

    /** Stops sending, waits for what is in flight, and requires that every request succeeded. */
    public List<Answer> finishWithNoneLost() {
        close();
        await("the last answers").until(() -> answers.size() == sent.get());
        List<Answer> lost = answers.stream().filter(answer -> !answer.isOk()).toList();
        assertThat(lost.stream().limit(10))
                .as("%d of %d requests lost", lost.size(), sent.get())
                .isEmpty();
        assertThat(answers).isNotEmpty();
        return answers();
    }

    @Override
    public void close() {
        stopped = true;
        await("the senders' end").until(() -> senders.stream().noneMatch(Thread::isAlive));
    }

    private boolean goesOn() {
        return !stopped && sent.get() < MOST_REQUESTS;
    }

    private CompletableFuture<Void> sendOne() {
        return send.apply(sent.getAndIncrement()).thenAccept(answers::add);
    }

    private void spawn(Runnable work) {
        var sender = new Thread(work, "load");
        sender.setDaemon(true);
        senders.add(sender);
        sender.start();
    }
}
