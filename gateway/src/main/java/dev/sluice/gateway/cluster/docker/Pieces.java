package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.async.ResultCallback;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes an answer that comes in pieces. Unlike docker-java's adapter, it leaves a failure to its caller to tell. */
final class Pieces<T> implements ResultCallback<T> {
    final CompletableFuture<Boolean> end = new CompletableFuture<>();

    private final Consumer<T> each;
    private volatile @Nullable Closeable connection;

    Pieces(Consumer<T> each) {
        this.each = each;
    }

    @Override
    public void onStart(Closeable opened) {
        connection = opened;
    }

    @Override
    public void onNext(T piece) {
        each.accept(piece);
    }

    @Override
    public void onError(Throwable failure) {
        end.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        end.complete(true);
    }

    @Override
    public void close() {
        try (Closeable open = connection) {
            end.complete(open != null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
