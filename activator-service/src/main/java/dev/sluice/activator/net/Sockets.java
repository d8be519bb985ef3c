package dev.sluice.activator.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.contract.pod.Address;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannelRecvByteBufAllocator;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.epoll.EpollTcpInfo;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.CodecException;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameStreamException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.TimeoutException;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Opens, tunes and closes sockets, whichever transport the loops use. */
public final class Sockets {
    /** For the other end to take the last of what was written, which no request's timeout covers any more. */
    public static final Duration LAST_WRITES = Duration.ofSeconds(60);

    private static final Logger log = LoggerFactory.getLogger(Sockets.class);
    private static final int UNANSWERED_KEEP_ALIVES = 9;
    private static final Duration LINGER = Duration.ofSeconds(2);

    private Sockets() {}

    /** Binds without listening, so that no client is accepted only to be dropped. */
    public static void checkFree(String address, int port) {
        try (var socket = new Socket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(address, port));
        } catch (IOException e) {
            throw cannotListen(address, port, e);
        }
    }

    public static Channel listen(
            EventLoopGroup acceptor, EventLoopGroup loops, String address, int port, Consumer<Channel> setUp) {
        ChannelFuture bound = new ServerBootstrap()
                .group(acceptor, loops)
                .option(
                        ChannelOption.RECVBUF_ALLOCATOR,
                        new ServerChannelRecvByteBufAllocator().maxMessagesPerRead(NetUtil.SOMAXCONN))
                .channel(Loops.EPOLL ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(initializer(setUp))
                .bind(address, port)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw cannotListen(address, port, bound.cause());
        }
        return bound.channel();
    }

    public static ChannelFuture connect(EventLoop loop, Address address, int timeoutMillis, Consumer<Channel> setUp) {
        return new Bootstrap()
                .group(loop)
                .channel(Loops.EPOLL ? EpollSocketChannel.class : NioSocketChannel.class)
                .disableResolver()
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, timeoutMillis)
                .handler(initializer(setUp))
                .connect(socketAddress(address));
    }

    public static ChannelHandler initializer(Consumer<Channel> setUp) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                setUp.accept(channel);
            }
        };
    }

    public static int portOf(Channel listener) {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    /** Has the kernel ask the other end's kernel for a sign of life, whenever the connection is quiet for this long. */
    public static void keepAlive(Channel socket, int seconds) {
        ChannelConfig config = socket.config();
        config.setOption(ChannelOption.SO_KEEPALIVE, true);
        if (socket instanceof EpollSocketChannel) {
            config.setOption(EpollChannelOption.TCP_KEEPIDLE, seconds);
            config.setOption(EpollChannelOption.TCP_KEEPINTVL, seconds);
            config.setOption(EpollChannelOption.TCP_KEEPCNT, UNANSWERED_KEEP_ALIVES);
        }
    }

    /** The time since any packet came, acknowledgements included; or {@code otherwise} if the transport can't tell. */
    public static long silenceNanos(Channel socket, long otherwise) {
        if (socket instanceof EpollSocketChannel epoll && epoll.isActive()) {
            EpollTcpInfo tcp = epoll.tcpInfo();
            return MILLISECONDS.toNanos(Math.min(tcp.lastAckRecv(), tcp.lastDataRecv()));
        }
        return otherwise;
    }

    /**
     * The kernel has asked twice in a row, with data or a probe, and heard nothing. Silence alone doesn't show that:
     * an end that merely doesn't read is asked ever more rarely. False if the transport can't tell.
     */
    public static boolean isUnanswered(Channel socket) {
        if (socket instanceof EpollSocketChannel epoll && epoll.isActive()) {
            EpollTcpInfo tcp = epoll.tcpInfo();
            return tcp.retransmits() > 1 || tcp.probes() > 1;
        }
        return false;
    }

    /** Writes without a promise. A failure comes to the pipeline as an exception. */
    public static void write(Channel channel, Object message) {
        var unused = channel.write(message, channel.voidPromise());
    }

    public static void close(Channel channel) {
        var unused = channel.close();
    }

    public static void closeAfterWrites(Channel channel) {
        closeWithin(channel, LAST_WRITES);
        whenDone(channel.writeAndFlush(Unpooled.EMPTY_BUFFER), () -> close(channel));
    }

    /** Ends the output after the last writes, and gives the other end a moment to read them and close first. */
    public static void lingerAndClose(Channel socket) {
        lingerAndClose(socket, LINGER);
    }

    /** The same, for {@code wanted} if that is more than a moment. */
    public static void lingerAndClose(Channel socket, Duration wanted) {
        closeWithin(socket, LAST_WRITES);
        ChannelFuture written = socket.writeAndFlush(Unpooled.EMPTY_BUFFER);
        // Without TLS's own goodbye, a response that ends with its connection would look cut off.
        SslHandler tls = socket.pipeline().get(SslHandler.class);
        whenDone(tls == null ? written : tls.closeOutbound(), () -> {
            if (socket.isActive()) {
                var unused = ((DuplexChannel) socket).shutdownOutput();
                closeWithin(socket, wanted.compareTo(LINGER) > 0 ? wanted : LINGER);
            }
        });
    }

    public static void closeWithin(Channel channel, Duration time) {
        var limit = channel.eventLoop().schedule(() -> close(channel), time.toMillis(), MILLISECONDS);
        whenDone(channel.closeFuture(), () -> limit.cancel(false));
    }

    /** Closes after an exception. The network's faults and the other end's are routine; any other is Sluice's own. */
    public static void closeAfter(Throwable cause, Channel channel) {
        boolean routine = cause instanceof IOException
                || cause instanceof CodecException
                || cause instanceof Http2Exception
                || cause instanceof Http2FrameStreamException
                || cause instanceof TimeoutException;
        log.atLevel(routine ? Level.DEBUG : Level.ERROR).setCause(cause).log("Closing {}", channel);
        close(channel);
    }

    public static void whenDone(Future<?> future, Runnable action) {
        var unused = future.addListener(done -> action.run());
    }

    private static IllegalStateException cannotListen(String address, int port, Throwable cause) {
        return new IllegalStateException("Can't listen on " + address + ":" + port + ": " + cause.getMessage(), cause);
    }

    /** Never asks DNS, which would block the loop. */
    private static InetSocketAddress socketAddress(Address address) {
        InetAddress ip = NetUtil.createInetAddressFromIpAddressString(address.ip());
        return ip == null
                ? InetSocketAddress.createUnresolved(address.ip(), address.port())
                : new InetSocketAddress(ip, address.port());
    }
}
