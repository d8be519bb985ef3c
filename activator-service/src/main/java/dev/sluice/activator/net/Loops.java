package dev.sluice.activator.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.List;

/** The request path's own event loops: epoll where there is one, NIO elsewhere. */
public final class Loops implements AutoCloseable {
    static final boolean EPOLL = Epoll.isAvailable();

    private final EventLoopGroup acceptor = group(1, "acceptor");
    private final EventLoopGroup group;
    private final List<Loop> loops = new ArrayList<>();

    public Loops(int threads) {
        group = group(threads, "requests");
        group.forEach(events -> loops.add(new Loop((EventLoop) events)));
    }

    public List<Loop> all() {
        return loops;
    }

    /** The loop that also does the little work that belongs to no request. */
    public EventLoop first() {
        return loops.get(0).events();
    }

    public EventLoopGroup group() {
        return group;
    }

    /**
     * Closing a listener resets the connections in its queue. A thread that only accepts is never behind, and empties the
     * queue just before it closes.
     */
    public EventLoopGroup acceptor() {
        return acceptor;
    }

    @Override
    public void close() {
        acceptor.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
        group.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
    }

    @Override
    public String toString() {
        return loops.size() + (EPOLL ? " epoll" : " NIO") + " loops";
    }

    private static EventLoopGroup group(int threads, String name) {
        return new MultiThreadIoEventLoopGroup(
                threads,
                new DefaultThreadFactory(name),
                EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }
}
