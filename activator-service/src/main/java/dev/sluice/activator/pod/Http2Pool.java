package dev.sluice.activator.pod;

import static java.util.Objects.requireNonNull;

import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.admission.PodState;
import dev.sluice.activator.http.Http1;
import dev.sluice.activator.http.Http2;
import dev.sluice.activator.net.Clock;
import dev.sluice.activator.net.Sockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2SettingsFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The HTTP/2 connections to one pod: one, unless the app allows fewer streams than are needed. */
final class Http2Pool {
    private static final int STREAM_WINDOW = 256 << 10;

    private final PodState pod;
    private final Pools pools;
    private final List<Connection> connections = new ArrayList<>();

    Http2Pool(PodState pod, Pools pools) {
        this.pod = pod;
        this.pools = pools;
    }

    void open(PodLeg.Listener listener) {
        for (Connection connection : connections) {
            if (connection.take(listener)) {
                return;
            }
        }
        var connection = new Connection();
        connection.waiting.add(listener);
        connections.add(connection);
        connection.dial();
    }

    /** True if no connection is left. */
    boolean retireIdle(long now) {
        List.copyOf(connections).forEach(connection -> connection.retireIfIdle(now));
        return connections.isEmpty();
    }

    /** Requests wait for the app's settings, which say how many streams it takes. */
    private final class Connection extends ChannelInboundHandlerAdapter {
        final List<PodLeg.Listener> waiting = new ArrayList<>();

        private final Http2FrameCodec codec = Http2FrameCodecBuilder.forClient()
                .initialSettings(new Http2Settings()
                        .pushEnabled(false)
                        .initialWindowSize(STREAM_WINDOW)
                        .maxHeaderListSize(Http1.LARGEST_HEADERS))
                .gracefulShutdownTimeoutMillis(0)
                .build();
        private @Nullable Channel socket;
        private boolean settled;
        private boolean retired;
        private long usedAt = Clock.now();

        void dial() {
            ChannelFuture attempt = pools.connect(pod, channel -> {
                socket = channel;
                Http2.install(channel, codec, Sockets.initializer(Sockets::close), this);
            });
            Sockets.whenDone(attempt, () -> {
                if (!attempt.isSuccess()) {
                    lost(listener -> listener.failed(Failure.UNREACHED));
                }
            });
        }

        boolean take(PodLeg.Listener listener) {
            if (!settled) {
                return waiting.add(listener);
            }
            Http2Connection state = codec.connection();
            boolean room = requireNonNull(socket).isActive()
                    && !retired
                    && !state.goAwayReceived()
                    && !state.goAwaySent()
                    && state.local().canOpenStream();
            if (room) {
                openStream(listener);
            }
            return room;
        }

        void retireIfIdle(long now) {
            if (socket == null) {
                return;
            }
            // A firewall can lose one connection to a sound pod. Its streams see to themselves; it gets no more.
            retired = retired || Sockets.isUnanswered(socket);
            if (codec.connection().numActiveStreams() > 0) {
                usedAt = now;
            } else if (settled
                    ? retired
                            || !pod.isRouted()
                            || pod.hasVanished()
                            || !pod.keepAlive().allows(now - usedAt, true)
                    : now - usedAt > Http2.HANDSHAKE_LIMIT.toNanos()) {
                Sockets.close(socket);
            }
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            Http2.widenWindow(context.channel());
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object frame) {
            ReferenceCountUtil.release(frame);
            if (frame instanceof Http2SettingsFrame && !settled) {
                settled = true;
                // The first is sent here in any case, so an app that allows no streams can't have us dial for ever.
                boolean first = true;
                for (PodLeg.Listener listener : takeWaiting()) {
                    if (first) {
                        openStream(listener);
                    } else {
                        open(listener);
                    }
                    first = false;
                }
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            lost(listener -> listener.failed(Failure.UNREACHED));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (Http2CodecUtil.getEmbeddedHttp2Exception(cause) != null) {
                lost(PodLeg.Listener::malformed);
            }
            Sockets.closeAfter(cause, context.channel());
        }

        private void lost(Consumer<PodLeg.Listener> tell) {
            connections.remove(this);
            takeWaiting().forEach(tell);
        }

        private List<PodLeg.Listener> takeWaiting() {
            List<PodLeg.Listener> taken =
                    waiting.stream().filter(PodLeg.Listener::isWaiting).toList();
            waiting.clear();
            return taken;
        }

        private void openStream(PodLeg.Listener listener) {
            usedAt = Clock.now();
            var leg = new Http2PodStream(listener);
            Future<Http2StreamChannel> opened =
                    new Http2StreamChannelBootstrap(socket).handler(leg).open();
            Sockets.whenDone(opened, () -> {
                if (!opened.isSuccess()) {
                    listener.failed(Failure.UNREACHED);
                } else if (listener.isWaiting()) {
                    listener.connected(leg);
                } else {
                    leg.abort();
                }
            });
        }
    }
}
