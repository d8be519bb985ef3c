package dev.sluice.activator.pod;

import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.admission.PodState;
import dev.sluice.activator.net.Clock;
import dev.sluice.activator.net.Loop;
import dev.sluice.activator.net.Sockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** One event loop's connections to pods. A request never leaves its loop, so nothing here is shared. */
public final class Pools implements Loop.Watcher {
    /** Long enough for one lost SYN to be sent again. */
    private static final int CONNECT_MILLIS = 1500;

    private final EventLoop loop;
    private final Map<PodState, Http1Pool> http1 = new HashMap<>();
    private final Map<PodState, Http2Pool> http2 = new HashMap<>();

    /** Which connections a request may use. */
    public enum Reuse {
        /** It can be sent again, should the pod be closing the connection. */
        ANY,
        /** It can't. */
        RECENT,
        /** It has failed once already. */
        NONE
    }

    public Pools(EventLoop loop) {
        this.loop = loop;
    }

    public void openHttp1(PodState pod, Reuse reuse, long now, PodLeg.Listener listener) {
        Http1Connection idle = reuse == Reuse.NONE ? null : http1Of(pod).take(reuse == Reuse.ANY, now);
        if (idle != null) {
            idle.serve(listener, now);
            return;
        }
        var connection = new Http1Connection(pod, this);
        ChannelFuture attempt = connect(pod, connection::install);
        Sockets.whenDone(attempt, () -> {
            if (!attempt.isSuccess()) {
                listener.failed(Failure.UNREACHED);
            } else if (listener.isWaiting()) {
                connection.serve(listener, Clock.now());
            } else {
                Sockets.close(attempt.channel());
            }
        });
    }

    public void openHttp2(PodState pod, PodLeg.Listener listener) {
        http2.computeIfAbsent(pod, key -> new Http2Pool(key, this)).open(listener);
    }

    @Override
    public void tick(long now) {
        http1.values().removeIf(pool -> pool.retireIdle(now));
        http2.values().removeIf(pool -> pool.retireIdle(now));
    }

    Http1Pool http1Of(PodState pod) {
        return http1.computeIfAbsent(pod, Http1Pool::new);
    }

    /** Keep-alives each second let {@link Sockets#silenceNanos} tell a slow app from one that is gone. */
    ChannelFuture connect(PodState pod, Consumer<Channel> setUp) {
        return Sockets.connect(loop, pod.address(), CONNECT_MILLIS, socket -> {
            Sockets.keepAlive(socket, 1);
            setUp.accept(socket);
        });
    }
}
