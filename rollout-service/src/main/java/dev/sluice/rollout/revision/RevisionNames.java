package dev.sluice.rollout.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import org.springframework.util.DigestUtils;

/** Knative's names for revisions. */
public final class RevisionNames {
    private static final int LONGEST = 63;

    private RevisionNames() {}

    /** {@code shop-00007}. Where that is too long, the service's name is cut short and its MD5 tells it apart. */
    public static String of(String service, long generation) {
        String suffix = String.format(Locale.ROOT, "-%05d", generation);
        if (service.length() + suffix.length() <= LONGEST) {
            return service + suffix;
        }
        String hash = DigestUtils.md5DigestAsHex(service.getBytes(UTF_8));
        return service.substring(0, LONGEST - hash.length() - suffix.length()) + hash + suffix;
    }
}
