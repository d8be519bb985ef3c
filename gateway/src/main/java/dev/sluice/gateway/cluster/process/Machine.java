package dev.sluice.gateway.cluster.process;

import dev.sluice.gateway.cluster.RuntimeUnreachable;
import dev.sluice.gateway.cluster.probe.Prober;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** What the pods of this machine share, above all the one thread on which their state is read and changed. */
final class Machine {
    static final String IP = "127.0.0.1";

    private static final Logger log = LoggerFactory.getLogger(Machine.class);

    final Path workingDirectory;
    final Prober prober;

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new CustomizableThreadFactory("processes-"), new ThreadPoolExecutor.DiscardPolicy());

    Machine(Path workingDirectory, Prober prober) {
        this.workingDirectory = workingDirectory;
        this.prober = prober;
        thread.setRemoveOnCancelPolicy(true);
    }

    void soon(Runnable task) {
        after(Duration.ZERO, task);
    }

    void after(Duration delay, Runnable task) {
        Future<?> unused = thread.schedule(
                () -> {
                    try {
                        task.run();
                    } catch (RuntimeException e) {
                        log.error("Could not look after a process", e);
                    }
                },
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    /** Returns once the task is done. */
    void run(Runnable task) {
        call(Executors.callable(task));
    }

    <T> T call(Callable<T> task) {
        try {
            return thread.submit(task).get(30, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new RuntimeUnreachable("The process runtime failed: " + e.getCause(), e);
        } catch (TimeoutException e) {
            throw new RuntimeUnreachable("The process runtime is not answering.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RuntimeUnreachable("The call was cancelled.", e);
        }
    }

    void shutDown() {
        thread.shutdownNow();
    }

    /**
     * A port below the range that the kernel hands to outgoing connections. One of those could be taken before a slow
     * app listens, even by the probe that is looking for it.
     */
    static int freePort(Set<Integer> promised) throws IOException {
        for (int attempt = 0; attempt < 100; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 30_000);
            if (!promised.contains(port) && isFree(port)) {
                return port;
            }
        }
        throw new IOException("no free port from 12000 to 29999");
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket()) {
            socket.setReuseAddress(false);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
