package dev.sluice.contract.leader;

import io.netty.channel.ChannelOption;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.core.Ordered;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Lets any replica be called: a standby passes the call on to its leader, who refuses a deposed caller. */
public final class ToLeader implements WebFilter, Ordered {
    private static final String FORWARDED = "Sluice-Forwarded";
    private static final List<String> HOP_BY_HOP =
            List.of(HttpHeaders.CONNECTION, HttpHeaders.TRANSFER_ENCODING, HttpHeaders.EXPECT, HttpHeaders.HOST);

    private final Leadership leadership;
    private final List<PathPattern> paths;
    private final AtomicLong newestCaller = new AtomicLong();
    private final ReactorClientHttpConnector connector =
            new ReactorClientHttpConnector(HttpClient.create(ConnectionProvider.builder("leader")
                            .maxConnections(2_000)
                            .maxIdleTime(Duration.ofSeconds(30))
                            .build())
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 2_000));

    /** {@code paths} are those that only the leader answers. */
    public ToLeader(Leadership leadership, String... paths) {
        this.leadership = leadership;
        this.paths = List.of(paths).stream()
                .map(PathPatternParser.defaultInstance::parse)
                .toList();
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (paths.stream().noneMatch(path -> path.matches(request.getPath()))) {
            return chain.filter(exchange);
        }
        if (leadership.leads()) {
            fence(request);
            boolean feed = request.getHeaders().getAccept().contains(MediaType.TEXT_EVENT_STREAM);
            return feed ? chain.filter(exchange).takeUntilOther(leadership.nextUpheaval()) : chain.filter(exchange);
        }
        URI leader = leadership.leader();
        if (leader == null || request.getHeaders().containsHeader(FORWARDED)) {
            return Mono.error(unavailable("A new leader is being elected, so nothing was changed."));
        }
        return forward(exchange, leader)
                .or(leadership.nextUpheaval().then(Mono.error(() -> new IllegalStateException("a new leader"))))
                .onErrorResume(
                        cause -> exchange.getResponse().isCommitted() && isStream(exchange.getResponse())
                                ? Mono.empty()
                                : Mono.error(
                                        unavailable(
                                                cause instanceof ConnectException
                                                        ? "The leader can't be reached, so nothing was changed."
                                                        : "The leader did not answer. If this was a change, check whether it was made.")));
    }

    /** After the token has been checked. */
    @Override
    public int getOrder() {
        return 0;
    }

    /** Only one neighbour's epochs are ever compared here, since each service takes orders from one. */
    private void fence(ServerHttpRequest request) {
        String header = request.getHeaders().getFirst(Leadership.HEADER);
        if (header != null && request.getPath().value().startsWith("/internal/")) {
            long epoch = Long.parseLong(header);
            if (Leadership.isOutdated(epoch, newestCaller.accumulateAndGet(epoch, Math::max))) {
                throw new ResponseStatusException(HttpStatus.CONFLICT, "The caller's epoch has ended.");
            }
        }
    }

    private Mono<Void> forward(ServerWebExchange exchange, URI leader) {
        ServerHttpRequest request = exchange.getRequest();
        ServerHttpResponse response = exchange.getResponse();
        String query = request.getURI().getRawQuery();
        URI target = URI.create(leader + request.getURI().getRawPath() + (query == null ? "" : "?" + query));
        return connector
                .connect(request.getMethod(), target, call -> {
                    copy(request.getHeaders(), call.getHeaders());
                    call.getHeaders().set(FORWARDED, "1");
                    return call.writeWith(request.getBody());
                })
                .flatMap(answer -> {
                    response.setStatusCode(answer.getStatusCode());
                    copy(answer.getHeaders(), response.getHeaders());
                    return response.writeAndFlushWith(answer.getBody()
                            .map(ToLeader::drained)
                            .map(bytes -> Mono.just(response.bufferFactory().wrap(bytes))));
                });
    }

    /** A pooled buffer that waited inside a Mono would never be released if the caller left. */
    private static byte[] drained(DataBuffer buffer) {
        byte[] bytes = new byte[buffer.readableByteCount()];
        DataBufferUtils.release(buffer.read(bytes));
        return bytes;
    }

    private static boolean isStream(ServerHttpResponse response) {
        return MediaType.TEXT_EVENT_STREAM.isCompatibleWith(
                response.getHeaders().getContentType());
    }

    private static void copy(HttpHeaders from, HttpHeaders to) {
        to.putAll(from);
        HOP_BY_HOP.forEach(to::remove);
    }

    private static ErrorResponseException unavailable(String what) {
        var status = HttpStatus.SERVICE_UNAVAILABLE;
        var problem = new ErrorResponseException(
                status, ProblemDetail.forStatusAndDetail(status, what + " Try again shortly."), null);
        problem.getHeaders().set(HttpHeaders.RETRY_AFTER, "1");
        return problem;
    }
}
