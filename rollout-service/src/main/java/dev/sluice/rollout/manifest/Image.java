package dev.sluice.rollout.manifest;

import dev.sluice.contract.Decision;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An image's name, taken apart.
 *
 * @param repository as it was written, without tag or digest
 * @param digest {@code sha256:…}, if the name has one
 */
@Decision
public record Image(String repository, @Nullable String digest) {
    private static final int LONGEST = 512;
    private static final String HUB = "docker.io";
    private static final String PART = "[a-z0-9]++(?:[._-]++[a-z0-9]++)*+";
    private static final Pattern NAME = Pattern.compile("(?:(?:[\\w.-]++|\\[[0-9a-fA-F:]++])(?::\\d++)?/)?" + PART
            + "(?:/" + PART + ")*+(?::\\w[\\w.-]{0,127})?(?:@sha256:[0-9a-f]{64}|@sha512:[0-9a-f]{128})?");

    public static boolean wellFormed(String name) {
        return name.length() <= LONGEST && NAME.matcher(name).matches();
    }

    public static Image parse(String name) {
        int at = name.indexOf('@');
        String tagged = at < 0 ? name : name.substring(0, at);
        int colon = tagged.lastIndexOf(':');
        return new Image(
                colon > tagged.lastIndexOf('/') ? tagged.substring(0, colon) : tagged,
                at < 0 ? null : name.substring(at + 1));
    }

    public String registry() {
        String full = fullRepository();
        return full.substring(0, full.indexOf('/'));
    }

    /** The repository as container runtimes report it, with the default registry spelt out. */
    public String fullRepository() {
        int slash = repository.indexOf('/');
        String first = slash < 0 ? "" : repository.substring(0, slash).toLowerCase(Locale.ROOT);
        boolean named = first.contains(".") || first.contains(":") || first.equals("localhost");
        String registry = named && !first.equals("index." + HUB) ? first : HUB;
        String path = named ? repository.substring(slash + 1) : repository;
        return registry + (registry.equals(HUB) && !path.contains("/") ? "/library/" : "/") + path;
    }
}
