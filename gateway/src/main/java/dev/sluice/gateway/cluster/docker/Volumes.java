package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.model.Driver;
import com.github.dockerjava.api.model.Mount;
import com.github.dockerjava.api.model.MountType;
import com.github.dockerjava.api.model.VolumeOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A pod's volumes. An {@code emptyDir} is a Docker volume, which the engine makes along with the pause container. */
record Volumes(JsonNode declared, String prefix, Map<String, String> labels) {
    /** The pause container's mounts. A tmpfs keeps its files only while some container has it mounted. */
    List<Mount> held() {
        List<Mount> mounts = new ArrayList<>();
        for (JsonNode volume : declared) {
            if (!volume.hasNonNull("hostPath")) {
                var options = new VolumeOptions().withLabels(labels);
                if (isInMemory(volume)) {
                    options.withDriverConfig(tmpfs(volume));
                }
                mounts.add(emptyDir(volume, options).withTarget(PauseImage.mountPoint(mounts.size())));
            }
        }
        return mounts;
    }

    List<Mount> mountedBy(JsonNode container) {
        return container
                .path("volumeMounts")
                .valueStream()
                .flatMap(mount -> declared.valueStream()
                        .filter(volume -> volume.path("name").equals(mount.path("name")))
                        .map(volume -> source(volume)
                                .withTarget(mount.path("mountPath").asString(""))
                                .withReadOnly(mount.path("readOnly").asBoolean(false))))
                .toList();
    }

    static boolean isInMemory(JsonNode volume) {
        return volume.at("/emptyDir/medium").asString("").equals("Memory");
    }

    private Mount source(JsonNode volume) {
        // Docker would fill an empty volume from the image.
        return volume.hasNonNull("hostPath")
                ? new Mount()
                        .withType(MountType.BIND)
                        .withSource(volume.at("/hostPath/path").asString(""))
                : emptyDir(volume, new VolumeOptions().withLabels(labels).withNoCopy(true));
    }

    private Mount emptyDir(JsonNode volume, VolumeOptions options) {
        return new Mount()
                .withType(MountType.VOLUME)
                .withSource(prefix + "_" + volume.path("name").asString(""))
                .withVolumeOptions(options);
    }

    private static Driver tmpfs(JsonNode volume) {
        String size = Blueprint.quantity(volume.at("/emptyDir/sizeLimit"))
                .map(bytes -> ",size=" + bytes.longValue())
                .orElse("");
        return new Driver()
                .withName("local")
                .withOptions(Map.of("type", "tmpfs", "device", "tmpfs", "o", "mode=777" + size));
    }
}
