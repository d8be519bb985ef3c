package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.util.StringUtils;

/** Checks that volumes and their mounts agree. */
final class VolumeRules {
    private static final List<String> READ_ONLY = List.of("secret", "configMap", "projected");
    private static final Set<String> RESERVED_PATHS = Set.of("", "/dev", "/dev/log");

    private VolumeRules() {}

    static void checkAndDefault(Field spec) {
        Map<String, Field> volumes = new LinkedHashMap<>();
        for (Field volume : spec.get("volumes").items()) {
            Field name = volume.get("name");
            Names.checkName(name);
            name.refuseIf(
                    volumes.put(name.text(), volume) != null,
                    name.quoted() + " is used twice; give each volume its own name");
            volume.refuseIf(
                    volume.entries().stream()
                                    .filter(entry -> !entry.key().equals("name"))
                                    .count()
                            != 1,
                    "needs exactly one source, such as 'emptyDir: {}', secret, configMap or persistentVolumeClaim");
        }
        Set<String> used = new HashSet<>();
        for (Field container : PodRules.allContainers(spec)) {
            Set<String> paths = new HashSet<>();
            for (Field mount : container.get("volumeMounts").items()) {
                checkAndDefault(mount, volumes, paths);
                used.add(mount.get("name").text());
            }
            container
                    .get("volumeDevices")
                    .items()
                    .forEach(device -> used.add(device.get("name").text()));
        }
        volumes.forEach((name, volume) -> volume.get("name")
                .refuseIf(
                        !used.contains(name), "no container mounts this volume; add it to volumeMounts, or remove it"));
    }

    private static void checkAndDefault(Field mount, Map<String, Field> volumes, Set<String> paths) {
        Field name = mount.get("name");
        Field volume = volumes.get(name.text());
        if (volume == null) {
            name.refuse(name.quoted() + " is not among the volumes; declare it there");
        } else if (READ_ONLY.stream().anyMatch(source -> volume.get(source).present())) {
            mount.map().put("readOnly", true);
        }
        Field path = mount.get("mountPath");
        String clean = StringUtils.cleanPath(path.text().replaceAll("/+", "/")).replaceAll("/$", "");
        path.refuseIf(!path.text().startsWith("/"), "must be an absolute path");
        path.refuseIf(RESERVED_PATHS.contains(clean), "can't be /, /dev or /dev/log; choose another path");
        path.refuseIf(!paths.add(clean), "is mounted twice in this container; choose another path");
    }
}
