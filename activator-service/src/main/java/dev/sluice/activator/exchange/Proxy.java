package dev.sluice.activator.exchange;

import dev.sluice.activator.net.Loop;
import dev.sluice.activator.pod.Pools;
import dev.sluice.activator.routing.Routes;

/** What the exchanges on one event loop share. */
public record Proxy(Loop loop, Pools pools, Routes routes, Journal journal, double sampledTraces) {
    public Proxy(Loop loop, Routes routes, Journal journal, double sampledTraces) {
        this(loop, new Pools(loop.events()), routes, journal, sampledTraces);
        Pools own = pools;
        loop.events().execute(() -> loop.watch(own));
    }
}
