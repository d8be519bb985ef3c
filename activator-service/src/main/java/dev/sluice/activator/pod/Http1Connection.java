package dev.sluice.activator.pod;

import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.admission.PodState;
import dev.sluice.activator.http.Http1;
import dev.sluice.activator.net.Clock;
import dev.sluice.activator.net.Sockets;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestEncoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.List;

/** An HTTP/1.1 connection to a pod, which carries one request at a time. */
final class Http1Connection extends PodChannel {

    private final PodState pod;
    private final Pools pools;
    private final Decoder decoder = new Decoder();
    private State state = State.CLOSED;
    private long idleSince = -1;
    private long idledFor;
    private boolean headRequest;
    private boolean upgradeOffered;
    private boolean requestSent;
    private boolean reusable;
    private boolean endsWithClose;
    private boolean socketFailed;

    private enum State {
        AWAITING_HEAD,
        /** The decoder follows a 1xx head with an empty body. */
        INTERIM,
        BODY,
        TUNNEL,
        /** Goes back to the pool at the end of this read, unless the pod says more. */
        ANSWERED,
        IDLE,
        CLOSED
    }

    Http1Connection(PodState pod, Pools pools) {
        this.pod = pod;
        this.pools = pools;
    }

    void install(Channel channel) {
        channel.pipeline().addLast(decoder, new HttpRequestEncoder(), this);
    }

    long idleFor(long now) {
        return now - idleSince;
    }

    void serve(PodLeg.Listener next, long now) {
        idledFor = idleSince < 0 ? 0 : idleFor(now);
        listener = next;
        state = State.AWAITING_HEAD;
        requestSent = false;
        next.connected(this);
    }

    @Override
    public Channel socket() {
        return channel();
    }

    @Override
    public void head(HttpRequest request, boolean last) {
        HttpHeaders headers = request.headers();
        headRequest = request.method().equals(HttpMethod.HEAD);
        upgradeOffered = headers.contains(HttpHeaderNames.UPGRADE);
        if (!headers.contains(HttpHeaderNames.CONTENT_LENGTH)) {
            if (!last) {
                headers.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
            } else if (request.method().equals(HttpMethod.POST)
                    || request.method().equals(HttpMethod.PUT)) {
                headers.setInt(HttpHeaderNames.CONTENT_LENGTH, 0);
            }
        }
        if (last) {
            requestSent = true;
            Sockets.write(
                    socket(),
                    new DefaultFullHttpRequest(
                            request.protocolVersion(),
                            request.method(),
                            request.uri(),
                            Unpooled.EMPTY_BUFFER,
                            headers,
                            EmptyHttpHeaders.INSTANCE,
                            false));
        } else {
            Sockets.write(socket(), request);
        }
    }

    @Override
    public void content(HttpContent content) {
        requestSent |= content instanceof LastHttpContent;
        Sockets.write(socket(), state == State.TUNNEL ? content.content() : content);
    }

    @Override
    public void abort() {
        boolean tunnel = state == State.TUNNEL;
        listener = null;
        state = State.CLOSED;
        if (tunnel) {
            Sockets.closeAfterWrites(socket());
        } else {
            Sockets.close(socket());
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        PodLeg.Listener to = listener;
        if (to == null) {
            ReferenceCountUtil.release(message);
            if (state != State.CLOSED) {
                // Some servers announce their idle timeout with a 408.
                learnIdleTimeout();
                abort();
            }
        } else if (message instanceof ByteBuf bytes) {
            to.content(new DefaultHttpContent(bytes));
        } else if (((HttpObject) message).decoderResult().isFailure()) {
            boolean cutShort = !socket().isActive();
            ReferenceCountUtil.release(message);
            abort();
            if (cutShort) {
                to.failed(Failure.BROKEN);
            } else {
                to.malformed();
            }
        } else if (message instanceof HttpResponse head) {
            readHead(head, to);
        } else {
            readContent((HttpContent) message, to);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (listener != null) {
            listener.readComplete();
        } else if (state != State.CLOSED && (decoder.midMessage || decoder.hasLeftovers())) {
            // Bytes beyond the response, however late, would begin the next one.
            abort();
        } else if (state == State.ANSWERED) {
            state = State.IDLE;
            idleSince = Clock.now();
            setReading(true);
            pools.http1Of(pod).put(this);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        PodLeg.Listener to = listener;
        boolean tunnel = state == State.TUNNEL;
        learnIdleTimeout();
        listener = null;
        state = State.CLOSED;
        if (to != null && tunnel && !socketFailed) {
            to.content(LastHttpContent.EMPTY_LAST_CONTENT);
        } else if (to != null) {
            to.failed(Failure.BROKEN);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        socketFailed = true;
        // Netty closes after a failed read, and a read follows every failed write.
        if (!(cause instanceof IOException)) {
            Sockets.closeAfter(cause, socket());
        }
    }

    private void learnIdleTimeout() {
        if (state == State.IDLE) {
            pod.keepAlive().podClosedAfter(idleFor(Clock.now()));
        } else if (state == State.AWAITING_HEAD) {
            pod.keepAlive().podClosedAfter(idledFor);
        }
    }

    private void readHead(HttpResponse head, PodLeg.Listener to) {
        HttpHeaders headers = head.headers();
        int status = head.status().code();
        String upgrade = status == 101 ? headers.get(HttpHeaderNames.UPGRADE) : null;
        if (status < 100
                || status > 999
                || Http1.hasOddCoding(headers)
                || (status == 101 && (upgrade == null || !upgradeOffered))) {
            abortAsMalformed(to);
            return;
        }
        endsWithClose = !headers.contains(HttpHeaderNames.CONTENT_LENGTH)
                && !headers.contains(HttpHeaderNames.TRANSFER_ENCODING)
                && !decoder.isContentAlwaysEmpty(head);
        reusable = !endsWithClose && HttpUtil.isKeepAlive(head);
        if (headers.contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            headers.remove(HttpHeaderNames.CONTENT_LENGTH);
        }
        Http1.stripHopByHop(headers);
        head.setProtocolVersion(HttpVersion.HTTP_1_1);
        if (upgrade != null) {
            Http1.offerUpgrade(headers, upgrade);
            state = State.TUNNEL;
            Sockets.keepAlive(socket(), TUNNEL_KEEP_ALIVE_SECONDS);
            socket().pipeline().remove(HttpRequestEncoder.class);
            to.head(head, false);
            socket().pipeline().remove(decoder);
        } else if (status < 200) {
            state = State.INTERIM;
            to.interim(head);
        } else {
            state = State.BODY;
            to.head(head, false);
        }
    }

    private void readContent(HttpContent content, PodLeg.Listener to) {
        if (state != State.BODY || (endsWithClose && socketFailed && content instanceof LastHttpContent)) {
            content.release();
            return;
        }
        if (content instanceof LastHttpContent) {
            listener = null;
            decoder.midMessage = false;
            // After an early answer, the rest of the request's body would pass for the next request.
            if (reusable && requestSent && !socketFailed) {
                state = State.ANSWERED;
            } else {
                abort();
            }
        }
        to.content(content);
    }

    private final class Decoder extends HttpResponseDecoder {
        boolean midMessage;

        Decoder() {
            super(Http1.decoding());
        }

        boolean hasLeftovers() {
            return actualReadableBytes() > 0;
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> out) throws Exception {
            midMessage = true;
            super.decode(context, bytes, out);
        }

        @Override
        protected boolean isContentAlwaysEmpty(HttpMessage message) {
            return headRequest || Http1.neverHasBody((HttpResponse) message);
        }
    }
}
