package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.gateway.cluster.RuntimeUnreachable;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The one thread on which the state of a {@link Kubelet}'s pods is read and changed. */
public final class Loop {
    private static final Logger log = LoggerFactory.getLogger(Loop.class);

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new CustomizableThreadFactory("kubelet-"), new ThreadPoolExecutor.DiscardPolicy());

    public Loop() {
        thread.setRemoveOnCancelPolicy(true);
    }

    public void soon(Runnable task) {
        after(Duration.ZERO, task);
    }

    public void after(Duration delay, Runnable task) {
        Future<?> unused = thread.schedule(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException e) {
                        log.error("Could not look after a pod", e);
                    }
                },
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    /** For a future that never fails. The task never runs within this call. */
    <T> void when(CompletableFuture<T> future, Consumer<T> task) {
        var unused = future.thenAccept(value -> soon(() -> task.accept(value)));
    }

    /** Called on this thread. What is done already is acted on within the call, so that no state shows in between. */
    <T> void nowOrWhen(CompletableFuture<T> future, Consumer<T> done, Consumer<Throwable> failed) {
        CompletableFuture<Runnable> task = future.handle((value, failure) -> failure == null
                ? () -> done.accept(value)
                : () -> failed.accept(NestedExceptionUtils.getMostSpecificCause(failure)));
        if (task.isDone()) {
            task.join().run();
        } else {
            when(task, Runnable::run);
        }
    }

    /** Returns once the task is done. */
    void run(Runnable task) {
        call(Executors.callable(task));
    }

    <T> T call(Callable<T> task) {
        try {
            return thread.submit(task).get(30, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new RuntimeUnreachable("The runtime failed: " + e.getCause(), e);
        } catch (TimeoutException e) {
            throw new RuntimeUnreachable("The runtime is not answering.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RuntimeUnreachable("The call was cancelled.", e);
        }
    }

    void shutDown() {
        thread.shutdownNow();
    }
}
