package dev.sluice.activator.pod;

import static java.util.Objects.requireNonNull;

import dev.sluice.activator.admission.Failure;
import dev.sluice.activator.http.Http1;
import dev.sluice.activator.http.Http2;
import dev.sluice.activator.net.Sockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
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
import org.jspecify.annotations.Nullable;

/** One request on an HTTP/2 connection to a pod. */
final class Http2PodStream extends ChannelInboundHandlerAdapter implements PodLeg {
    private PodLeg.@Nullable Listener listener;
    private @Nullable Channel stream;
    private Failure ifClosed = Failure.BROKEN;
    private boolean headSeen;
    private boolean requestSent;
    private boolean headRequest;
    private boolean bodyOwed;

    Http2PodStream(PodLeg.Listener listener) {
        this.listener = listener;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        stream = context.channel();
        // An app may answer and reset in mid-upload. The failed write must not drop what waits to be read.
        stream.config().setAutoClose(false);
    }

    @Override
    public Channel socket() {
        return stream().parent();
    }

    @Override
    public void head(HttpRequest request, boolean last) {
        requestSent = last;
        headRequest = request.method().equals(HttpMethod.HEAD);
        ChannelFuture written = stream().write(Http2.toFrame(request, last));
        Sockets.whenDone(written, () -> {
            // Netty would not open the stream, or the headers are larger than the app allows.
            if (written.cause() instanceof Http2Exception || written.cause() instanceof Http2NoMoreStreamIdsException) {
                ifClosed = Failure.DECLINED;
                Sockets.close(stream());
            }
        });
    }

    @Override
    public void content(HttpContent content) {
        requestSent |= content instanceof LastHttpContent;
        var unused = Http2.write(stream(), content);
    }

    @Override
    public void flush() {
        stream().flush();
    }

    @Override
    public boolean isWritable() {
        return stream().isWritable();
    }

    @Override
    public void setReading(boolean reading) {
        stream().config().setAutoRead(reading);
    }

    @Override
    public void abort() {
        listener = null;
        Sockets.close(stream());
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
            abort();
            to.malformed();
            return;
        }
        if (message instanceof HttpResponse head) {
            readHead(head, ((Http2HeadersFrame) frame).isEndStream(), to);
        } else {
            readContent((HttpContent) message, to);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (listener != null) {
            listener.readComplete();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (listener != null) {
            listener.writabilityChanged();
        }
    }

    /** These overtake frames that wait to be read, so they only say what the close will mean. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof Http2ResetFrame reset) {
            ifClosed = reset.errorCode() == Http2Error.REFUSED_STREAM.code() ? Failure.DECLINED : Failure.RESET;
        } else if (event instanceof Http2GoAwayFrame goAway
                && ((Http2StreamChannel) stream()).stream().id() > goAway.lastStreamId()) {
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
        Sockets.closeAfter(cause, stream());
    }

    private void readHead(HttpResponse head, boolean last, PodLeg.Listener to) {
        int status = head.status().code();
        // Netty checks a body against its declared length, unless there is none of it at all.
        bodyOwed = !headRequest && !Http1.neverHasBody(head) && HttpUtil.getContentLength(head, 0L) > 0;
        if (status < 100 || status > 999 || status == 101 || (last && bodyOwed)) {
            abort();
            to.malformed();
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
            abort();
            to.malformed();
        } else {
            endIf(last);
            to.content(content);
        }
    }

    private void endIf(boolean last) {
        if (last) {
            listener = null;
            if (!requestSent) {
                stream().eventLoop().execute(this::abort);
            }
        }
    }

    private Channel stream() {
        return requireNonNull(stream);
    }
}
