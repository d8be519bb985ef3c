package dev.sluice.activator.client;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.exchange.ClientLeg;
import dev.sluice.activator.exchange.Exchange;
import dev.sluice.activator.exchange.Proxy;
import dev.sluice.activator.http.Grpc;
import dev.sluice.activator.http.Http2;
import dev.sluice.activator.http.Origin;
import dev.sluice.activator.net.Clock;
import dev.sluice.activator.net.Loop;
import dev.sluice.activator.net.Sockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.handler.codec.http2.Http2StreamFrame;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** One request on a client's HTTP/2 connection. */
final class Http2ClientStream extends ChannelInboundHandlerAdapter implements ClientLeg, Loop.Watcher {
    private final Proxy proxy;
    private final ClientLimits limits;
    private final Origin origin;
    private final Channel stream;
    private @Nullable Exchange exchange;
    private boolean headRequest;
    private boolean requestEnded;
    private boolean lengthDeclared;
    private boolean bidirectional;
    private long stillSince = -1;
    private long answeredAt = -1;

    Http2ClientStream(Proxy proxy, ClientLimits limits, Origin origin, Channel stream) {
        this.proxy = proxy;
        this.limits = limits;
        this.origin = origin;
        this.stream = stream;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        if (exchange == null && frame instanceof Http2HeadersFrame headers) {
            begin(headers);
        } else if (exchange != null && (frame instanceof Http2DataFrame || frame instanceof Http2HeadersFrame)) {
            read((Http2StreamFrame) frame, exchange);
        } else {
            ReferenceCountUtil.release(frame);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (exchange != null) {
            exchange.clientReadComplete();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (exchange != null) {
            exchange.clientWritabilityChanged();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof Http2ResetFrame) {
            left();
        }
        ReferenceCountUtil.release(event);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        left();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Sockets.closeAfter(cause, stream);
    }

    /** A stream that isn't being read doesn't hear that its connection has closed. */
    @Override
    public void tick(long now) {
        if (!stream.parent().isActive()) {
            left();
        } else if (answeredAt >= 0 && now - answeredAt > Sockets.LAST_WRITES.toNanos()) {
            abort();
        } else if (exchange != null && hasStalled(exchange, now)) {
            exchange.fail(limits.bodyPaused());
        } else if (exchange != null) {
            exchange.tick(now);
        }
    }

    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public void interim(HttpResponse head) {
        var unused = stream.writeAndFlush(Http2.toFrame(head, false));
    }

    @Override
    public void head(HttpResponse head, boolean last) {
        bidirectional = true;
        ChannelFuture written = stream.write(Http2.toFrame(head, last));
        if (last) {
            responseEnded(written);
        }
    }

    @Override
    public void content(HttpContent content) {
        boolean last = content instanceof LastHttpContent;
        if (headRequest) {
            content.content().skipBytes(content.content().readableBytes());
        }
        ChannelFuture written = Http2.write(stream, content);
        if (last) {
            responseEnded(written);
        }
    }

    @Override
    public void flush() {
        stream.flush();
    }

    @Override
    public boolean isWritable() {
        return stream.isWritable();
    }

    @Override
    public void setReading(boolean reading) {
        stream.config().setAutoRead(reading);
    }

    @Override
    public void abort() {
        reset(Http2Error.INTERNAL_ERROR);
    }

    private void begin(Http2HeadersFrame frame) {
        requestEnded = frame.isEndStream();
        proxy.loop().watch(this);
        HttpRequest request;
        try {
            request = Http2.toRequest(frame.headers());
        } catch (IllegalArgumentException e) {
            exchange =
                    new Exchange(proxy, this, new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, ""), true);
            exchange.fail(Cause.BAD_REQUEST.because("The request's method, path or headers are not valid HTTP."));
            return;
        }
        headRequest = request.method().equals(HttpMethod.HEAD);
        lengthDeclared = request.headers().contains(HttpHeaderNames.CONTENT_LENGTH);
        bidirectional = Grpc.isCall(request);
        exchange = new Exchange(proxy, this, request, requestEnded);
        exchange.begin(null);
    }

    private void read(Http2StreamFrame frame, Exchange to) {
        HttpContent content;
        try {
            content = Http2.toContent(frame);
        } catch (IllegalArgumentException e) {
            to.fail(Cause.BAD_REQUEST.because("The request's trailers are not valid HTTP."));
            return;
        }
        requestEnded |= content instanceof LastHttpContent;
        if (content.content().isReadable()) {
            stillSince = -1;
        }
        to.clientSent(content);
    }

    /** A gRPC call, or a request that is answered while it goes on, may rightly be quiet unless it promised a length. */
    private boolean hasStalled(Exchange of, long now) {
        boolean due = !requestEnded
                && (lengthDeclared || !bidirectional)
                && stream.config().isAutoRead()
                && !of.owesContinue();
        if (!due) {
            stillSince = -1;
        } else if (stillSince < 0) {
            stillSince = now;
        }
        return due && now - stillSince > limits.bodyTimeout().toNanos();
    }

    /** RFC 9113, 8.1: a client that is still sending is told to stop, once it has the whole response. */
    private void responseEnded(ChannelFuture written) {
        answeredAt = Clock.now();
        Sockets.whenDone(
                written,
                () -> stream.eventLoop().execute(() -> {
                    setReading(true);
                    if (!requestEnded) {
                        reset(Http2Error.NO_ERROR);
                    }
                }));
    }

    private void reset(Http2Error error) {
        if (stream.isActive()) {
            stream.flush();
            Sockets.whenDone(stream.writeAndFlush(new DefaultHttp2ResetFrame(error)), () -> Sockets.close(stream));
        }
    }

    private void left() {
        proxy.loop().unwatch(this);
        if (exchange != null) {
            exchange.clientLeft();
        }
        // Drops what was never read, and lets the stream close.
        setReading(true);
    }
}
