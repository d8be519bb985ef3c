package dev.sluice.activator.client;

import dev.sluice.activator.admission.Refusal;
import dev.sluice.activator.exchange.ClientLeg;
import dev.sluice.activator.exchange.Exchange;
import dev.sluice.activator.http.Http1;
import dev.sluice.activator.http.Origin;
import dev.sluice.activator.net.Sockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Locale;

/** One request and its response on an HTTP/1 connection. It frames the response, and decides if the connection stays. */
final class Http1Turn implements ClientLeg {
    /** After an early response, a body up to this size is read and dropped to save the connection. */
    private static final int WORTH_DRAINING = 64 << 10;

    final Exchange exchange;

    private final Http1Client connection;
    private final Reception reception;
    private final Origin origin;
    private final Channel socket;
    private final HttpRequest request;
    private final boolean legacy;
    private final boolean bodiless;
    private final boolean drainable;
    private boolean keepAlive;
    private boolean requestEnded;
    private boolean responseEnded;
    private boolean tunnel;

    Http1Turn(Http1Client connection, Reception reception, Origin origin, Channel socket, HttpRequest request) {
        this.connection = connection;
        this.reception = reception;
        this.origin = origin;
        this.socket = socket;
        this.request = request;
        HttpHeaders headers = request.headers();
        long length = headers.contains(HttpHeaderNames.TRANSFER_ENCODING)
                ? Long.MAX_VALUE
                : HttpUtil.getContentLength(request, 0L);
        legacy = request.protocolVersion().equals(HttpVersion.HTTP_1_0);
        bodiless = length == 0;
        drainable = bodiless || (length <= WORTH_DRAINING && !headers.contains(HttpHeaderNames.EXPECT));
        keepAlive = HttpUtil.isKeepAlive(request);
        exchange = new Exchange(reception.proxy(), this, request, bodiless);
    }

    void begin() {
        HttpHeaders headers = request.headers();
        String upgrade = headers.get(HttpHeaderNames.UPGRADE);
        // A tunnel of HTTP/2 would carry requests past routing and limits, so that offer is passed over.
        boolean offered = upgrade != null
                && bodiless
                && !legacy
                && headers.containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE, true)
                && !upgrade.toLowerCase(Locale.ROOT).contains("h2");
        exchange.begin(offered ? upgrade : null);
    }

    void read(HttpContent content) {
        boolean last = content instanceof LastHttpContent;
        requestEnded |= last;
        if (responseEnded || (bodiless && !tunnel)) {
            content.release();
        } else {
            exchange.clientSent(content);
        }
        if (last && responseEnded) {
            connection.turnEnded();
        } else if (last) {
            // Nothing more is due, and reading is how a client's leaving shows.
            connection.setBodyWanted(true);
        }
    }

    void tick(long now, boolean clientStalled) {
        if (clientStalled && !requestEnded) {
            failAndClose(reception.limits().bodyPaused());
        } else {
            exchange.tick(now);
        }
    }

    void failAndClose(Refusal refusal) {
        keepAlive = false;
        if (responseEnded) {
            connection.closeGently();
        } else {
            exchange.fail(refusal);
        }
    }

    boolean isHeadRequest() {
        return request.method().equals(HttpMethod.HEAD);
    }

    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public void interim(HttpResponse head) {
        if (!legacy) {
            Sockets.write(socket, head);
            Sockets.write(socket, LastHttpContent.EMPTY_LAST_CONTENT);
            socket.flush();
        }
    }

    @Override
    public void head(HttpResponse head, boolean last) {
        if (head.status().code() == 101) {
            tunnel = true;
            keepAlive = false;
            interim(head);
            connection.switchProtocols();
            return;
        }
        HttpHeaders headers = head.headers();
        keepAlive &= !reception.isLeaving() && (requestEnded || drainable);
        if (!headers.contains(HttpHeaderNames.CONTENT_LENGTH) && !Http1.neverHasBody(head) && !isHeadRequest()) {
            if (last) {
                headers.setInt(HttpHeaderNames.CONTENT_LENGTH, 0);
            } else if (legacy) {
                keepAlive = false;
            } else {
                headers.add(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
            }
        }
        if (!keepAlive || legacy) {
            headers.add(HttpHeaderNames.CONNECTION, keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE);
        }
        Sockets.write(socket, head);
        if (last) {
            content(LastHttpContent.EMPTY_LAST_CONTENT);
        }
    }

    @Override
    public void content(HttpContent content) {
        boolean last = content instanceof LastHttpContent;
        Sockets.write(socket, tunnel ? content.content() : content);
        if (!last) {
            return;
        }
        responseEnded = true;
        if (!keepAlive) {
            connection.closeGently();
        } else if (requestEnded) {
            connection.turnEnded();
        } else {
            connection.setBodyWanted(true);
        }
    }

    @Override
    public void flush() {
        socket.flush();
    }

    @Override
    public boolean isWritable() {
        return socket.isWritable();
    }

    @Override
    public void setReading(boolean reading) {
        connection.setBodyWanted(reading || (requestEnded && !tunnel));
    }

    /** A length or a last chunk is missing, which shows the cut. HTTP/1.0 may have neither, so it gets a reset. */
    @Override
    public void abort() {
        socket.flush();
        if (legacy && socket.isActive()) {
            socket.config().setOption(ChannelOption.SO_LINGER, 0);
        }
        Sockets.close(socket);
    }
}
