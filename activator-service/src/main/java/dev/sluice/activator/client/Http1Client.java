package dev.sluice.activator.client;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.admission.Refusal;
import dev.sluice.activator.http.Http1;
import dev.sluice.activator.http.Origin;
import dev.sluice.activator.net.Loop;
import dev.sluice.activator.net.Sockets;
import dev.sluice.contract.Durations;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A client's HTTP/1 connection. Requests are served one at a time; pipelined ones wait, and stop the reading. */
final class Http1Client extends ChannelInboundHandlerAdapter implements Loop.Watcher {
    private final Reception reception;
    private final Origin origin;
    private final Channel socket;
    private final StrictDecoder decoder = new StrictDecoder();
    private final Queue<Object> pipelined = new ArrayDeque<>(2);
    private @Nullable Http1Turn turn;
    private boolean bodyWanted = true;
    private boolean resuming;
    private boolean closing;

    // Deadlines are measured in sweeps, from the first that saw no progress, so a request never reads the clock here.
    private boolean progressed = true;
    private long stillSince;
    private long headSince = -1;
    private long leavingSince = -1;

    Http1Client(Reception reception, Origin origin, Channel socket) {
        this.reception = reception;
        this.origin = origin;
        this.socket = socket;
    }

    void install() {
        socket.pipeline().addLast(decoder, new Encoder(), this);
        reception.proxy().loop().watch(this);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (closing) {
            ReferenceCountUtil.release(message);
        } else if (pipelined.isEmpty() && isReadyFor(message)) {
            handle(message);
        } else {
            pipelined.add(message);
            updateReading();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (turn != null) {
            turn.exchange.clientReadComplete();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        progressed = true;
        if (turn != null) {
            turn.exchange.clientWritabilityChanged();
        }
        resumeSoon();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        reception.proxy().loop().unwatch(this);
        stopReading();
        if (turn != null) {
            turn.exchange.clientLeft();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Sockets.closeAfter(cause, socket);
    }

    @Override
    public void tick(long now) {
        if (progressed || (turn != null && (!bodyWanted || turn.exchange.owesContinue()))) {
            progressed = false;
            stillSince = now;
        }
        if (turn != null) {
            turn.tick(now, now - stillSince > reception.limits().bodyTimeout().toNanos());
        } else if (!closing) {
            tickBetweenRequests(now);
        }
    }

    void setBodyWanted(boolean wanted) {
        bodyWanted = wanted;
        updateReading();
    }

    /** From now on the connection carries raw bytes. */
    void switchProtocols() {
        if (!pipelined.isEmpty() || decoder.isMidRequest()) {
            // The client spoke before the app had agreed, and its bytes have been read as HTTP.
            Sockets.close(socket);
            return;
        }
        socket.pipeline().remove(Encoder.class);
        socket.pipeline().remove(decoder);
    }

    /** Both the request and its response are over. */
    void turnEnded() {
        turn = null;
        progressed = true;
        setBodyWanted(true);
        resumeSoon();
    }

    /** Closes once the response is out. Closing with unread input would reset the connection, and lose the response. */
    void closeGently() {
        turn = null;
        stopReading();
        socket.config().setAutoRead(true);
        Sockets.lingerAndClose(socket);
    }

    private void tickBetweenRequests(long now) {
        if (!decoder.isMidRequest() || !pipelined.isEmpty()) {
            headSince = -1;
        } else if (headSince < 0) {
            headSince = now;
        } else if (now - headSince > reception.limits().headTimeout().toNanos()) {
            refuse(Cause.SLOW_CLIENT.because("The request's head took longer than "
                    + Durations.text(reception.limits().headTimeout()) + " to arrive."));
            return;
        }
        if (reception.isLeaving() && leavingSince < 0) {
            leavingSince = now;
        }
        // A busy client is told with its next response. Closing at once could cross a request on the wire.
        boolean dismissed = leavingSince >= 0 && headSince < 0 && now - leavingSince > Reception.NOTICE;
        if (dismissed
                || now - stillSince > reception.limits().keepAliveTimeout().toNanos()) {
            stopReading();
            Sockets.closeAfterWrites(socket);
        }
    }

    /** A client that doesn't read its responses gets no more of them. */
    private boolean isReadyFor(Object message) {
        return !(message instanceof HttpRequest) || (turn == null && socket.isWritable());
    }

    private void handle(Object message) {
        progressed = true;
        Refusal unsound = message instanceof HttpObject http ? StrictDecoder.check(http) : null;
        if (unsound != null) {
            ReferenceCountUtil.release(message);
            refuse(unsound);
        } else if (message instanceof HttpRequest head) {
            headSince = -1;
            turn = new Http1Turn(this, reception, origin, socket, head);
            turn.begin();
        } else if (turn == null) {
            ReferenceCountUtil.release(message);
        } else {
            turn.read(message instanceof ByteBuf bytes ? new DefaultHttpContent(bytes) : (HttpContent) message);
        }
    }

    private void refuse(Refusal refusal) {
        if (turn == null) {
            var unreadable = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "");
            turn = new Http1Turn(this, reception, origin, socket, unreadable);
        }
        turn.failAndClose(refusal);
    }

    /** In a task of its own, so that one response is flushed before the next request begins. */
    private void resumeSoon() {
        if (!pipelined.isEmpty() && !resuming) {
            resuming = true;
            socket.eventLoop().execute(this::resume);
        }
    }

    private void resume() {
        resuming = false;
        while (!pipelined.isEmpty() && isReadyFor(pipelined.element())) {
            handle(pipelined.remove());
        }
        if (turn != null) {
            turn.exchange.clientReadComplete();
        }
        updateReading();
    }

    private void updateReading() {
        socket.config().setAutoRead(closing || (bodyWanted && pipelined.isEmpty()));
    }

    private void stopReading() {
        closing = true;
        pipelined.forEach(ReferenceCountUtil::release);
        pipelined.clear();
    }

    private final class Encoder extends HttpResponseEncoder {
        @Override
        protected boolean isContentAlwaysEmpty(HttpResponse response) {
            return Http1.neverHasBody(response) || (turn != null && turn.isHeadRequest());
        }
    }
}
