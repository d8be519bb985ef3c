package dev.sluice.activator.routing;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.activator.admission.Reach;
import dev.sluice.activator.net.Sockets;
import dev.sluice.contract.pod.Address;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import java.net.NoRouteToHostException;
import java.util.function.Consumer;

/** Finds out whether a pod accepts connections. It sends nothing, so the app sees no request. */
final class Prober {
    private static final int TIMEOUT_MILLIS = 500;

    private final EventLoop loop;

    Prober(EventLoop loop) {
        this.loop = loop;
    }

    void probe(Address pod, long delayNanos, Consumer<Reach> result) {
        var unused = loop.schedule(() -> connect(pod, result), delayNanos, NANOSECONDS);
    }

    private void connect(Address pod, Consumer<Reach> result) {
        ChannelFuture attempt = Sockets.connect(loop, pod, TIMEOUT_MILLIS, channel -> {});
        Sockets.whenDone(attempt, () -> {
            if (attempt.isSuccess()) {
                Sockets.close(attempt.channel());
                result.accept(Reach.ACCEPTED);
            } else {
                boolean silent = attempt.cause() instanceof ConnectTimeoutException
                        || attempt.cause() instanceof NoRouteToHostException;
                result.accept(silent ? Reach.SILENT : Reach.REFUSED);
            }
        });
    }
}
