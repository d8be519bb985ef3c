package dev.sluice.gateway.cluster.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.ServiceId;
import dev.sluice.gateway.cluster.kubernetes.AliasPlan.Action;
import dev.sluice.gateway.cluster.kubernetes.AliasPlan.Step;
import dev.sluice.gateway.cluster.kubernetes.AliasPlan.Wish;
import io.fabric8.kubernetes.api.model.Service;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AliasPlanTest {
    final Map<ServiceId, Wish> wishes = new HashMap<>();
    final Map<ServiceId, Look> looks = new HashMap<>();
    final Map<String, Service> existing = new HashMap<>();
    final Set<String> foreign = new HashSet<>();
    String target = "internal.sluice.svc.cluster.local";

    @Test
    void tenThousandServicesCostNoWriteOnceTheyHaveTheirNamesHoweverOftenTheyAreEdited() {
        for (int i = 0; i < 10_000; i++) {
            edit("app" + i, 1, "app" + i);
        }
        assertThat(settle()).hasSize(10_000);

        wishes.replaceAll((service, wish) -> new Wish(wish.editedAt().plusSeconds(60), wish.names()));

        assertThat(settle()).isEmpty();
    }

    @Test
    void aNameGoesWithItsTagOrItsServiceButNeverByAbsence() {
        edit("shop", 1, "shop", "beta-shop");
        settle();

        wishes.clear();
        assertThat(settle()).isEmpty();
        edit("shop", 2, "shop");
        assertThat(settle()).containsExactly("REMOVE beta-shop");
        edit("shop", 3);
        assertThat(settle()).containsExactly("REMOVE shop");
    }

    @Test
    void whatComesOutOfAnOlderBackupRemovesNothing() {
        edit("shop", 5, "shop", "beta-shop");
        settle();

        edit("shop", 4, "shop");
        assertThat(settle()).isEmpty();
        edit("shop", 3);
        assertThat(settle()).isEmpty();
    }

    @Test
    void anothersServiceIsNeitherTakenOverNorDeleted() {
        foreign.add("default/shop");

        edit("shop", 1, "shop");
        assertThat(settle()).containsExactly("TELL_TAKEN shop");
        edit("shop", 2);
        assertThat(settle()).isEmpty();
    }

    @Test
    void aNameThatPassesFromATagToAServiceIsNeverAway() {
        edit("shop", 1, "shop", "beta-shop");
        settle();

        edit("beta-shop", 3, "beta-shop");
        assertThat(settle()).containsExactly("CORRECT beta-shop");
        edit("shop", 2);
        assertThat(settle()).containsExactly("REMOVE shop");
    }

    @Test
    void namesFollowANewInternalHost() {
        edit("shop", 1, "shop");
        settle();

        target = "internal.elsewhere.svc.cluster.local";

        assertThat(settle()).containsExactly("CORRECT shop");
        assertThat(settle()).isEmpty();
    }

    @Test
    void aNameLooksLikeItsObjectAndKeepsWhatOthersHaveAdded() {
        var shop = new ServiceId("default", "shop");
        var owner = new Look.Owner("Service", "shop", "uid");
        edit("shop", 1, "shop");
        looks.put(shop, new Look(Map.of("team", "a", "tier", "web"), Map.of("note", "1"), owner));
        settle();
        existing.get("default/shop").getMetadata().getLabels().put("audited", "yes");
        assertThat(settle()).isEmpty();

        looks.put(shop, new Look(Map.of("team", "b"), Map.of(), owner));
        assertThat(settle()).containsExactly("CORRECT shop");
        var metadata = existing.get("default/shop").getMetadata();
        assertThat(metadata.getLabels())
                .containsEntry("team", "b")
                .containsKey("audited")
                .doesNotContainKey("tier");
        assertThat(metadata.getAnnotations()).doesNotContainKey("note");
        assertThat(metadata.getOwnerReferences()).hasSize(1);

        looks.clear();
        assertThat(settle()).as("before a new gateway has read the objects").isEmpty();

        looks.put(shop, Look.BARE);
        settle();
        assertThat(existing.get("default/shop").getMetadata().getOwnerReferences())
                .isEmpty();
        assertThat(settle()).isEmpty();
    }

    /** With no names, a deletion. */
    void edit(String service, int second, String... names) {
        wishes.put(new ServiceId("default", service), new Wish(Instant.ofEpochSecond(second), Set.of(names)));
    }

    /** Takes the steps, keeping only what a Kubernetes Service carries, as a gateway that restarts does. */
    List<String> settle() {
        Map<String, Alias> aliases = new HashMap<>();
        existing.forEach(
                (key, service) -> aliases.put(key, AliasManifest.read(service).orElseThrow()));
        List<Step> steps = AliasPlan.steps(wishes, looks, aliases, foreign, target);
        for (Step step : steps) {
            if (step.action() == Action.REMOVE) {
                existing.remove(step.alias().key());
            } else if (step.action() != Action.TELL_TAKEN) {
                Service base = existing.getOrDefault(step.alias().key(), new Service());
                existing.put(step.alias().key(), AliasManifest.of(step.alias(), base));
            }
        }
        return steps.stream()
                .map(step -> step.action() + " " + step.alias().name())
                .toList();
    }
}
