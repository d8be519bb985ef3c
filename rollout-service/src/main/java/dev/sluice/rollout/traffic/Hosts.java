package dev.sluice.rollout.traffic;

import dev.sluice.contract.Decision;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.plan.Split.Share;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.walk.Shares;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The host names and URLs of services and their tags. */
@Decision
public record Hosts(String domain, String clusterDomain, String publicScheme, int publicPort) {
    public Hosts {
        domain = dnsName("sluice.domain", domain);
        clusterDomain = dnsName("sluice.cluster-domain", clusterDomain);
        if (!publicScheme.matches("https?")) {
            throw new IllegalArgumentException(
                    "sluice.public-scheme must be http or https, not '" + publicScheme + "'");
        }
    }

    /** A host's first label, which is all that tells two hosts of one namespace apart. */
    public static String label(ServiceId service, @Nullable String tag) {
        return tag == null ? service.name() : tag + "-" + service.name();
    }

    public String url(Manifest manifest, @Nullable String tag) {
        return manifest.clusterLocal()
                ? internalUrl(manifest.host(), tag)
                : publicUrl(stem(manifest.host(), tag) + "." + domain);
    }

    public String publicUrl(String host) {
        boolean usualPort = publicPort == 0 || publicPort == (publicScheme.equals("https") ? 443 : 80);
        return publicScheme + "://" + host + (usualPort ? "" : ":" + publicPort);
    }

    /** A name right under the domain, such as {@code www}, is free: a service's host has two labels there. */
    public Optional<String> objectionToMapping(String host) {
        if (host.endsWith(".svc") || host.endsWith("." + clusterDomain)) {
            return Optional.of("is a name inside the cluster");
        }
        return host.endsWith("." + domain) && host.indexOf('.') < host.length() - domain.length() - 1
                ? Optional.of("is reserved for Sluice's own hosts, NAME.NAMESPACE." + domain)
                : Optional.empty();
    }

    public String internalUrl(ServiceId service, @Nullable String tag) {
        return "http://" + stem(service, tag) + ".svc." + clusterDomain;
    }

    /**
     * Visibility comes from the manifest, so that a blocked route update never keeps a service public.
     *
     * @param domains mapped hosts, by the {@link #label} that they stand for. They are public even for a cluster-local
     *     service, as in Knative
     */
    public List<Split> splits(
            Manifest manifest, Route route, Map<String, List<String>> domains, Split.@Nullable Stickiness stickiness) {
        Shares shares = route.shares();
        List<Split> splits = new ArrayList<>();
        // Less than 100 only where a new service pins a revision that it doesn't have.
        if (shares.total() == 100) {
            // Always in the order of their names, so that a share that grows keeps the lots that it has.
            List<Share> ordered = shares.revisions().stream()
                    .map(revision -> new Share(
                            revision, shares.of(revision), route.spills().get(revision)))
                    .toList();
            splits.add(split(manifest, null, domains, ordered, stickiness));
        }
        route.tags()
                .forEach(tag -> splits.add(
                        split(manifest, tag.tag(), domains, List.of(new Share(tag.revisionName(), 100)), null)));
        return splits;
    }

    private Split split(
            Manifest manifest,
            @Nullable String tag,
            Map<String, List<String>> domains,
            List<Share> shares,
            Split.@Nullable Stickiness stickiness) {
        String stem = stem(manifest.host(), tag);
        List<String> open = new ArrayList<>(manifest.clusterLocal() ? List.of() : List.of(stem + "." + domain));
        domains.getOrDefault(label(manifest.host(), tag), List.of()).stream()
                .filter(host -> objectionToMapping(host).isEmpty())
                .forEach(open::add);
        List<String> internal = Stream.of(stem, stem + ".svc", stem + ".svc." + clusterDomain)
                .filter(host -> !open.contains(host))
                .toList();
        return new Split(open, internal, shares, stickiness);
    }

    private static String dnsName(String setting, String value) {
        String name = value.toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z0-9]([-a-z0-9.]*[a-z0-9])?")) {
            throw new IllegalArgumentException(setting + " must be a DNS name such as example.com, not '" + name + "'");
        }
        return name;
    }

    private static String stem(ServiceId service, @Nullable String tag) {
        return label(service, tag) + "." + service.namespace();
    }
}
