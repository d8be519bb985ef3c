package dev.sluice.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;

/** Sends requests, and keeps them all. */
public final class Clients {
    private final Timeline time;
    private final List<SimulatedActivator> activators;
    private final SplittableRandom random;
    private final List<Request> requests = new ArrayList<>();
    private int open;
    private double openSeconds;
    private double changedAt;

    Clients(Timeline time, List<SimulatedActivator> activators) {
        this.time = time;
        this.activators = activators;
        this.random = time.newRandom();
    }

    public List<Request> requests() {
        return requests;
    }

    public long unserved() {
        return requests.stream().filter(request -> !request.isServed()).count();
    }

    public void sendAtOnce(int count) {
        for (int request = 0; request < count; request++) {
            send(() -> {});
        }
    }

    public void sendAtRandom(double perSecond, double seconds) {
        sendAtRandom(elapsed -> perSecond, seconds);
    }

    /** Poisson arrivals, at a rate that depends on the seconds since this call and changes once a second. */
    public void sendAtRandom(DoubleUnaryOperator perSecond, double seconds) {
        for (int second = 0; second < seconds; second++) {
            double rate = perSecond.applyAsDouble(second);
            time.after(second, () -> {
                for (double at = random.nextExponential() / rate; at < 1; at += random.nextExponential() / rate) {
                    time.after(at, () -> send(() -> {}));
                }
            });
        }
    }

    /** Callers that each send their next request when the last is answered, as most load generators do. */
    public void keepBusy(int callers, double seconds) {
        double end = time.now() + seconds;
        for (int caller = 0; caller < callers; caller++) {
            callAgainUntil(end);
        }
    }

    /** The integral of the number of open requests, waiting or in a pod. */
    double openSeconds() {
        openSeconds += open * (time.now() - changedAt);
        changedAt = time.now();
        return openSeconds;
    }

    private void callAgainUntil(double end) {
        if (time.now() < end) {
            send(() -> time.after(0.001, () -> callAgainUntil(end)));
        }
    }

    private void send(Runnable whenDone) {
        List<SimulatedActivator> serving =
                activators.stream().filter(SimulatedActivator::isServing).toList();
        var request = new Request(time.now(), random.nextInt(100), () -> {
            count(-1);
            whenDone.run();
        });
        requests.add(request);
        count(1);
        serving.get(random.nextInt(serving.size())).receive(request);
    }

    private void count(int change) {
        openSeconds();
        open += change;
    }
}
