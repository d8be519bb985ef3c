package dev.sluice.contract.knative;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who has a custom host, which is its key in the feed, and what its DomainMapping object is to show.
 *
 * @param manager absent if the mapping is managed over REST
 */
public record MappingMirror(String namespace, @Nullable Manager manager, Map<String, Object> status) {
    public static final String FEED = "/internal/mapping-mirrors";

    // These take an ObjectOrder, or its Deletion, with the host in the place of a service's name.
    public static final String REVIEW = "/internal/objects/mappings/review";
    public static final String APPLY = "/internal/objects/mappings/apply";
    public static final String DELETE = "/internal/objects/mappings/delete";
}
