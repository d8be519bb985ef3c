package dev.sluice.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends one request each millisecond, and times it from when it was due, so that a stall counts for every request that
 * it delays. Takes HOST and turns of NAME,ADDRESS,SECONDS, and prints each turn's name and its p99 in milliseconds.
 */
public final class Metronome {
    private static final int CONNECTIONS = 20;

    private Metronome() {}

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        for (String turn : List.of(args).subList(1, args.length)) {
            String[] parts = turn.split(",");
            long[] nanos = new long[Integer.parseInt(parts[2]) * 1000];
            long start = System.nanoTime() + MILLISECONDS.toNanos(200);
            List<FutureTask<Integer>> callers = new ArrayList<>();
            for (int i = 0; i < CONNECTIONS; i++) {
                int first = i;
                callers.add(new FutureTask<>(() -> keepTime(new Caller(parts[1], args[0]), first, start, nanos)));
                new Thread(callers.get(i)).start();
            }
            for (FutureTask<Integer> caller : callers) {
                caller.get();
            }
            Arrays.sort(nanos);
            System.out.println(parts[0] + " " + nanos[nanos.length * 99 / 100] / 1e6);
        }
    }

    private static int keepTime(Caller caller, int first, long start, long[] nanos) throws IOException {
        try (caller) {
            for (int beat = first; beat < nanos.length; beat += CONNECTIONS) {
                long due = start + MILLISECONDS.toNanos(beat);
                while (System.nanoTime() < due) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                caller.call();
                nanos[beat] = System.nanoTime() - due;
            }
        }
        return first;
    }
}
