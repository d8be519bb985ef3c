package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.command.InspectImageResponse;
import com.github.dockerjava.api.exception.BadRequestException;
import com.github.dockerjava.api.model.PullResponseItem;
import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.kubelet.StartFailure;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Gets images onto the engine, by Kubernetes' pull policies. Pods that want one at the same time share a pull. */
final class Images {
    private final Engine engine;
    private final Map<String, CompletableFuture<Boolean>> pulls = new ConcurrentHashMap<>();

    Images(Engine engine) {
        this.engine = engine;
    }

    /** Fails with a {@link StartFailure}. */
    CompletableFuture<InspectImageResponse> ensure(String image, String policy, BooleanSupplier wanted) {
        return engine.insist(wanted, () -> find(image)).thenCompose(present -> {
            if (present.isPresent() && !policy.equals("Always")) {
                return CompletableFuture.completedFuture(present.get());
            }
            if (policy.equals("Never")) {
                throw failure("ErrImageNeverPull", image, "it is not on the engine, and the pull policy is Never");
            }
            return pull(image)
                    .thenCompose(pulled -> engine.insist(wanted, () -> find(image)))
                    .thenApply(found -> found.orElseThrow(() -> failure("ErrImagePull", image, "the pull broke off")));
        });
    }

    /** For the pods feed: the digest of an image that was named by a tag, in that tag's repository. */
    static @Nullable String idOf(String image, InspectImageResponse found) {
        if (image.contains("@")) {
            return null;
        }
        String repository = image.replaceFirst(":[^/]*$", "");
        // The engine leaves its default registry out of a name.
        return Objects.requireNonNullElse(found.getRepoDigests(), List.<String>of()).stream()
                .filter(digest -> ("/" + repository).endsWith("/" + digest.split("@")[0]))
                .max(Comparator.comparing(String::length))
                .orElse("");
    }

    private Optional<InspectImageResponse> find(String image) {
        try {
            return Engine.ifFound(() -> engine.api.inspectImageCmd(image).exec());
        } catch (BadRequestException e) {
            throw failure("InvalidImageName", image, Engine.explain(e));
        }
    }

    private CompletableFuture<Boolean> pull(String image) {
        CompletableFuture<Boolean> pull = pulls.computeIfAbsent(image, this::beginPull);
        return pull.handle((done, failure) -> {
            pulls.remove(image, pull);
            if (failure != null) {
                throw failure("ErrImagePull", image, Engine.explain(failure));
            }
            return done;
        });
    }

    private CompletableFuture<Boolean> beginPull(String image) {
        // Without a tag, the engine would pull every one.
        String exact = image.matches(".*:[^/]*") ? image : image + ":latest";
        var progress = new Pieces<PullResponseItem>(item -> {
            if (item.getErrorDetail() != null) {
                throw new IllegalStateException(item.getErrorDetail().getMessage());
            }
        });
        try {
            return engine.api.pullImageCmd(exact).exec(progress).end;
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static StartFailure failure(String reason, String image, String why) {
        return new StartFailure(new Fault(Fault.Kind.PULL, reason, "Image " + image + " can't be pulled: " + why));
    }
}
