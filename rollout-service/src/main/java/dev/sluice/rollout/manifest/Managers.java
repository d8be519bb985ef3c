package dev.sluice.rollout.manifest;

import dev.sluice.contract.knative.Manager;
import dev.sluice.rollout.input.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** A service or a domain mapping has one manager, REST or an object. This is what the other one is told. */
public final class Managers {
    private static final String TAKE_OVER = "the annotation " + Keys.TAKE_OVER + ": \"true\".";

    private Managers() {}

    public static void requireRest(Object subject, @Nullable Manager manager) {
        if (manager != null) {
            throw new Refusal(
                    HttpStatus.CONFLICT,
                    subject + " is managed by its Kubernetes " + manager.kind()
                            + " object, so change or delete that. To manage it over REST instead, apply it with "
                            + TAKE_OVER);
        }
    }

    public static void requireObject(Object subject, @Nullable Manager manager, String uid) {
        if (manager == null || !manager.uid().equals(uid)) {
            throw new Refusal(HttpStatus.CONFLICT, subject + " has another manager by now.");
        }
    }

    public static Refusal managedOverRest(Object subject) {
        return new Refusal(
                HttpStatus.CONFLICT,
                subject + " is managed over REST, so change it there. To manage it by this object instead, add "
                        + TAKE_OVER);
    }
}
