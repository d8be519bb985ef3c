package dev.sluice.gateway.admin.access;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * Keeps {@link Tokens} as the file has them. It polls, since Kubernetes updates a Secret by swapping a link.
 *
 * <p>A broken file grants nothing. Keeping its last good state would keep a token that the edit was meant to revoke,
 * and refusing to start would keep pods from starting.
 */
final class TokensFileWatch implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(TokensFileWatch.class);
    private static final long PERIOD_MILLIS = 250;
    private static final int LARGEST_FILE = 1 << 20;

    private record Reading(String text, @Nullable String failure) {}

    private final Path file;
    private final Tokens tokens;
    private final Collection<String> reserved;
    private final Disposable polling;
    private Reading previous;
    private Reading applied;
    private volatile boolean valid;

    TokensFileWatch(Path file, Tokens tokens, Collection<String> reserved) {
        this.file = file;
        this.tokens = tokens;
        this.reserved = reserved;
        previous = read();
        applied = previous;
        apply();
        polling = Schedulers.boundedElastic()
                .schedulePeriodically(this::poll, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    boolean isValid() {
        return valid;
    }

    @Override
    public void close() {
        polling.dispose();
    }

    /** A change counts once it has been read twice, so that a file isn't taken half-written. */
    private void poll() {
        Reading now = read();
        if (now.equals(previous) && !now.equals(applied)) {
            applied = now;
            apply();
        }
        previous = now;
    }

    private void apply() {
        try {
            if (applied.failure() != null) {
                throw new TokensFile.Broken(applied.failure());
            }
            List<Caller> callers = TokensFile.read(applied.text(), reserved);
            log.info("API tokens from {}: {}", file, callers.size());
            valid = true;
            tokens.replace(callers);
        } catch (TokensFile.Broken broken) {
            log.error("{} is refused, and none of its tokens works: {}", file, broken.getMessage());
            valid = false;
            tokens.replace(List.of());
        }
    }

    private Reading read() {
        try {
            return Files.size(file) > LARGEST_FILE
                    ? new Reading("", "it is larger than 1 MiB")
                    : new Reading(Files.readString(file), null);
        } catch (NoSuchFileException absent) {
            return new Reading("", null);
        } catch (IOException e) {
            return new Reading("", "it can't be read: " + e);
        }
    }
}
