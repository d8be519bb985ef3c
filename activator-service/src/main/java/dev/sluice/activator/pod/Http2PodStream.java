package dev.sluice.activator.pod;

import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.http.Http1;
import dev.sluice.activator.http.Http2;
import dev.sluice.activator.net.Sockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2GoAwayFrame;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2NoMoreStreamIdsException;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.codec.http2.Http2StreamFrame;
import io.netty.util.ReferenceCountUtil;

/** One request on an HTTP/2 connection to a pod. */
final class Http2PodStream extends PodChannel {
    private Failure ifClosed = Failure.BROKEN;
    private boolean headSeen;
    private boolean requestSent;
    private boolean headRequest;
    private boolean bodyOwed;

    Http2PodStream(PodLeg.Listener listener) {
        this.listener = listener;
    }

    @Override
    public Channel socket() {
        return channel().parent();
    }

    @Override
    public void head(HttpRequest request, boolean last) {
        requestSent = last;
        headRequest = request.method().equals(HttpMethod.HEAD);
        ChannelFuture written = channel().write(Http2.toFrame(request, last));
        Sockets.whenDone(written, () -> {
            // Netty would not open the stream, or the headers are larger than the app allows.
            if (written.cause() instanceof Http2Exception || written.cause() instanceof Http2NoMoreStreamIdsException) {
                ifClosed = Failure.DECLINED;
                Sockets.close(channel());
            }
        });
    }

    @Override
    public void content(HttpContent content) {
        requestSent |= content instanceof LastHttpContent;
        var unused = Http2.write(channel(), content);
    }

    @Override
    public void abort() {
        listener = null;
        Sockets.close(channel());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        PodLeg.Listener to = listener;
        if (to == null || !(frame instanceof Http2HeadersFrame || frame instanceof Http2DataFrame)) {
            ReferenceCountUtil.release(frame);
            return;
        }
        HttpObject message;
        try {
            message = !headSeen && frame instanceof Http2HeadersFrame headers
                    ? Http2.toResponse(headers.headers())
                    : Http2.toContent((Http2StreamFrame) frame);
        } catch (IllegalArgumentException e) {
            abortAsMalformed(to);
            return;
        }
        if (message instanceof HttpResponse head) {
            readHead(head, ((Http2HeadersFrame) frame).isEndStream(), to);
        } else {
            readContent((HttpContent) message, to);
        }
    }

    /** These overtake frames that wait to be read, so they only say what the close will mean. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof Http2ResetFrame reset) {
            ifClosed = reset.errorCode() == Http2Error.REFUSED_STREAM.code() ? Failure.DECLINED : Failure.RESET;
        } else if (event instanceof Http2GoAwayFrame goAway
                && ((Http2StreamChannel) channel()).stream().id() > goAway.lastStreamId()) {
            ifClosed = Failure.DECLINED;
        }
        ReferenceCountUtil.release(event);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        PodLeg.Listener to = listener;
        listener = null;
        if (to != null) {
            to.failed(headSeen && ifClosed == Failure.DECLINED ? Failure.RESET : ifClosed);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Sockets.closeAfter(cause, channel());
    }

    private void readHead(HttpResponse head, boolean last, PodLeg.Listener to) {
        int status = head.status().code();
        // Netty checks a body against its declared length, unless there is none of it at all.
        bodyOwed = !headRequest && !Http1.neverHasBody(head) && HttpUtil.getContentLength(head, 0L) > 0;
        if (status < 100 || status > 999 || status == 101 || (last && bodyOwed)) {
            abortAsMalformed(to);
        } else if (status < 200) {
            to.interim(head);
        } else {
            headSeen = true;
            endIf(last);
            to.head(head, last);
        }
    }

    private void readContent(HttpContent content, PodLeg.Listener to) {
        boolean last = content instanceof LastHttpContent;
        bodyOwed &= !content.content().isReadable();
        if (!headSeen || (last && bodyOwed)) {
            content.release();
            abortAsMalformed(to);
        } else {
            endIf(last);
            to.content(content);
        }
    }

    private void endIf(boolean last) {
        if (last) {
            listener = null;
            if (!requestSent) {
                channel().eventLoop().execute(this::abort);
            }
        }
    }
}
