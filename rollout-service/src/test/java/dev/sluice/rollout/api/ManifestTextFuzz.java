package dev.sluice.rollout.api;

/** Any bytes as a body. {@code ManifestFieldsFuzz} reaches the rules that lie behind the syntax. */
public final class ManifestTextFuzz {
    private ManifestTextFuzz() {}

    public static void fuzzerTestOneInput(byte[] body) {
        Manifests.check(body);
        Manifests.checkAsOtherKinds(body);
    }
}
