package dev.sluice.activator.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.ResourceLeakDetector;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test class that left a buffer unreleased. */
public final class Leaks implements BeforeAllCallback, AfterAllCallback {
    private static final List<String> found = new CopyOnWriteArrayList<>();

    @Override
    public void beforeAll(ExtensionContext context) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        ByteBufUtil.setLeakListener((type, records) -> found.add(records));
    }

    /** A buffer is leaked on purpose: once that has been found, so has any before it, and the check is known to work. */
    @Override
    public void afterAll(ExtensionContext context) {
        String bait = UUID.randomUUID().toString();
        ByteBufAllocator.DEFAULT.buffer().touch(bait);
        await().pollDelay(Duration.ZERO).until(() -> {
            collect();
            return found.stream().anyMatch(leak -> leak.contains(bait));
        });
        collect();
        List<String> leaks = found.stream().filter(leak -> !leak.contains(bait)).toList();
        found.clear();
        assertThat(leaks).isEmpty();
    }

    private static void collect() {
        System.gc();
        ByteBufAllocator.DEFAULT.buffer().release();
    }
}
