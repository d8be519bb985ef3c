package dev.sluice.activator.routing;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.activator.admission.Reach;
import dev.sluice.activator.http.Http2;
import dev.sluice.activator.net.Sockets;
import dev.sluice.contract.pod.Address;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2FrameTypes;
import java.net.NoRouteToHostException;
import java.util.function.Consumer;

/** Finds out whether a pod accepts connections, and an HTTP/2 app whether it greets them. The app sees no request. */
final class Prober {
    private static final int TIMEOUT_MILLIS = 500;
    private static final byte[] EMPTY_SETTINGS = {0, 0, 0, Http2FrameTypes.SETTINGS, 0, 0, 0, 0, 0};

    private final EventLoop loop;

    Prober(EventLoop loop) {
        this.loop = loop;
    }

    void probe(Address pod, boolean http2, long delayNanos, Consumer<Reach> result) {
        var unused = loop.schedule(() -> connect(pod, http2, result), delayNanos, NANOSECONDS);
    }

    private void connect(Address pod, boolean http2, Consumer<Reach> result) {
        ChannelFuture attempt = Sockets.connect(loop, pod, TIMEOUT_MILLIS, channel -> {});
        Sockets.whenDone(attempt, () -> {
            if (attempt.isSuccess() && http2) {
                greet(attempt.channel(), result);
            } else if (attempt.isSuccess()) {
                Sockets.close(attempt.channel());
                result.accept(Reach.ACCEPTED);
            } else {
                boolean silent = attempt.cause() instanceof ConnectTimeoutException
                        || attempt.cause() instanceof NoRouteToHostException;
                result.accept(silent ? Reach.SILENT : Reach.REFUSED);
            }
        });
    }

    /** Any answer will do: an app that speaks something else is named to the requests that meet it. */
    private static void greet(Channel socket, Consumer<Reach> result) {
        var answer = new Answer();
        socket.pipeline().addLast(answer);
        Sockets.whenDone(socket.closeFuture(), () -> result.accept(answer.heard ? Reach.ACCEPTED : Reach.REFUSED));
        Sockets.closeWithin(socket, Http2.HANDSHAKE_LIMIT);
        Sockets.write(socket, Http2CodecUtil.connectionPrefaceBuf());
        Sockets.write(socket, Unpooled.wrappedBuffer(EMPTY_SETTINGS));
        socket.flush();
    }

    private static final class Answer extends SimpleChannelInboundHandler<ByteBuf> {
        boolean heard;

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
            heard = true;
            Sockets.close(context.channel());
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Sockets.closeAfter(cause, context.channel());
        }
    }
}
