package dev.sluice.activator.rig;

import static org.awaitility.Awaitility.await;

import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.route.Route;
import dev.sluice.contract.route.SlotOwner;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.netty.resources.LoopResources;

/** Real activators on real sockets, between a test's clients and its apps. */
@ExtendWith(Leaks.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class Rig {
    public static final String TOKEN = "activator-token-for-tests";

    /** Not Reactor's global loops, which end with any Spring context. */
    static final LoopResources LOOPS = LoopResources.create("rig", 2, true);

    protected final Autoscaler autoscaler = new Autoscaler();

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final List<Node> nodes = new ArrayList<>();

    @BeforeAll
    static void bePatient() {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(40));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
        Awaitility.setDefaultPollDelay(Duration.ZERO);
    }

    @AfterEach
    void stopEverything() throws Exception {
        nodes.forEach(Node::stop);
        nodes.forEach(node -> node.stop().join());
        while (!started.isEmpty()) {
            started.pop().close();
        }
        autoscaler.close();
    }

    /** An activator that is ready, with settings such as {@code head-timeout=1s}. */
    protected Node activator(String... settings) {
        autoscaler.feed.open();
        Node node = startActivator(settings);
        await().until(node::isReady);
        return node;
    }

    protected Node startActivator(String... settings) {
        var node = new Node("activator-" + nodes.size(), autoscaler, settings);
        nodes.add(node);
        return node;
    }

    protected App app() {
        return closeLater(new App());
    }

    protected RawApp rawApp(RawApp.Script script) {
        return closeLater(new RawApp(script));
    }

    protected <T extends AutoCloseable> T closeLater(T resource) {
        started.push(resource);
        return resource;
    }

    /** Returns once every running activator has reported the route as applied. */
    protected void route(Route route) {
        awaitApplied(autoscaler.feed.put(route.service().toString(), route));
    }

    protected void awaitApplied(FeedPosition position) {
        await().until(() -> nodes.stream().filter(Node::isReady).allMatch(node -> node.hasApplied(position)));
    }

    protected static SlotOwner owner(long epoch, Node owner, Node... others) {
        return new SlotOwner(
                epoch,
                owner.id,
                Stream.concat(Stream.of(owner), Stream.of(others))
                        .map(Node::asPeer)
                        .toList());
    }

    protected static List<Reply> all(List<CompletableFuture<Reply>> replies) {
        return replies.stream().map(CompletableFuture::join).toList();
    }

    protected static List<CompletableFuture<Reply>> times(int count, Supplier<CompletableFuture<Reply>> request) {
        return Stream.generate(request).limit(count).toList();
    }
}
