package dev.sluice.activator.rig;

import dev.sluice.contract.route.Backend;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.unix.IntegerUnixChannelOption;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** A well-behaved app that speaks HTTP/1.1 and h2c, and keeps count of what it is asked. */
public final class App implements AutoCloseable {
    public static final int BLOCK = 64 << 10;

    public final List<HttpHeaders> heads = new CopyOnWriteArrayList<>();
    public final List<String> targets = new CopyOnWriteArrayList<>();
    public final AtomicInteger inFlight = new AtomicInteger();
    public final AtomicInteger mostInFlight = new AtomicInteger();
    public final AtomicLong blocksSent = new AtomicLong();
    public final Sinks.Many<String> events = Sinks.many().replay().all();

    private final Sinks.Empty<Void> released = Sinks.empty();
    private final Set<Channel> sockets = ConcurrentHashMap.newKeySet();
    private DisposableServer server = listen(0);
    private final int port = server.port();

    public Backend.Endpoint pod() {
        return Revision.pod(port);
    }

    public String name() {
        return pod().pod();
    }

    /** Lets the requests to {@code /hold} and {@code /count} go on. */
    public void release() {
        released.tryEmitEmpty();
    }

    public void restart() {
        server = listen(port);
    }

    /** Has the kernel drop every packet for this app, by demanding a TTL that none has (IP_MINTTL, Linux only). */
    public void setVanished(boolean vanished) {
        dropPackets(Stream.concat(Stream.of(server.channel()), sockets.stream()), vanished);
    }

    /** The same for the connections that are open now, while new ones work. */
    public void loseConnections() {
        dropPackets(sockets.stream(), true);
    }

    private static void dropPackets(Stream<Channel> of, boolean vanished) {
        var minimumTtl = new IntegerUnixChannelOption("IP_MINTTL", 0, 21);
        of.filter(Channel::isActive).forEach(socket -> socket.config().setOption(minimumTtl, vanished ? 255 : 0));
    }

    /** As abrupt as a crash. */
    @Override
    public void close() {
        server.channel().close().syncUninterruptibly();
        sockets.forEach(socket -> socket.eventLoop()
                .submit(() -> socket.unsafe().close(socket.voidPromise()))
                .syncUninterruptibly());
        sockets.clear();
    }

    private DisposableServer listen(int on) {
        return HttpServer.create()
                .runOn(Rig.LOOPS)
                .host("127.0.0.1")
                .port(on)
                .protocol(HttpProtocol.HTTP11, HttpProtocol.H2C)
                .doOnChannelInit((observer, socket, address) -> sockets.add(socket))
                .handle(this::serve)
                .bindNow();
    }

    private Publisher<Void> serve(HttpServerRequest request, HttpServerResponse response) {
        heads.add(request.requestHeaders().copy());
        targets.add(request.uri());
        response.header("app-protocol", request.protocol());
        return switch (request.fullPath()) {
            case "/hold" -> response.sendString(workUntil(released.asMono()));
            case "/work" -> response.sendString(workUntil(Mono.delay(Duration.ofMillis(3))));
            case "/fail" -> response.status(500).send();
            case "/echo" -> response.send(request.receive().retain());
            case "/events" -> response.sse().sendString(events.asFlux());
            case "/socket" ->
                response.sendWebsocket((in, out) -> out.sendString(in.receive().asString()));
            case "/count" ->
                response.sendString(released.asMono()
                        .then(request.receive().reduce(0L, (sum, bytes) -> sum + bytes.readableBytes()))
                        .map(Object::toString));
            case "/blocks" ->
                response.send(blocks(Integer.parseInt(request.uri().split("=")[1]))
                        .doOnNext(block -> blocksSent.incrementAndGet()));
            default -> response.sendString(Mono.just(name()));
        };
    }

    public static Flux<ByteBuf> blocks(int count) {
        byte[] block = new byte[BLOCK];
        return Flux.range(0, count).map(index -> Unpooled.wrappedBuffer(block));
    }

    private Mono<String> workUntil(Mono<?> done) {
        mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
        return done.doOnSuccess(nothing -> inFlight.decrementAndGet())
                .doOnCancel(inFlight::decrementAndGet)
                .thenReturn(name());
    }
}
