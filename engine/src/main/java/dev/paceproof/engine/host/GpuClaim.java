package dev.paceproof.engine.host;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.paceproof.evidence.input.InputException;
import dev.paceproof.evidence.spec.Side;
import dev.paceproof.evidence.spec.SideSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One device that a side has declared as its own.
 *
 * @param device the whole device's id, or the index as it was written where no driver lists any
 * @param instance the UUID of one MIG instance of it
 */
public record GpuClaim(String device, @Nullable String instance) {
    private static final Pattern LISTED =
            Pattern.compile("(?:GPU (\\d+): .*|\\s*MIG .* Device\\s+(\\d+):) \\(UUID: ((?:GPU|MIG)-[\\w/-]+)\\)");

    /** What CUDA knows it by. */
    public String id() {
        return requireNonNullElse(instance, device);
    }

    public boolean isNvidia() {
        return device.startsWith("GPU-");
    }

    /**
     * From the side's {@code gpus}, or else from the variable that it will have. Empty when it may use any device.
     *
     * @param inherited Paceproof's own environment
     */
    public static List<GpuClaim> of(Side side, Map<String, String> inherited, Gpus gpus) {
        if (side.gpus().isPresent()) {
            return declared(side.name(), side.gpus().get(), gpus);
        }
        if (!(side.source() instanceof SideSource.Command) || side.runsElsewhere()) {
            return List.of();
        }
        Map<String, String> environment = new HashMap<>(inherited);
        side.unsetEnv().forEach(environment::remove);
        environment.putAll(side.env());
        List<GpuClaim> claims = new ArrayList<>();
        for (List<String> command : side.commands()) {
            Map<String, String> own = new HashMap<>(environment);
            command.stream()
                    .filter(word -> word.matches("\\w+_VISIBLE_DEVICES=.*"))
                    .map(word -> word.split("=", 2))
                    .forEach(pair -> own.put(pair[0], pair[1]));
            List<GpuClaim> visible = visible(own, gpus);
            // A router uses no GPU, so the side's own command may go without where the others say which are theirs.
            if (visible.isEmpty() && (side.hosting().commands().isEmpty() || !command.equals(side.command()))) {
                return List.of();
            }
            claims.addAll(visible);
        }
        return claims.stream().distinct().toList();
    }

    private static List<GpuClaim> visible(Map<String, String> environment, Gpus gpus) {
        List<Gpus.Device> all = gpus.inventory();
        boolean amd = all.stream().anyMatch(device -> !device.isNvidia());
        String listed = amd
                ? environment.getOrDefault("ROCR_VISIBLE_DEVICES", environment.getOrDefault("HIP_VISIBLE_DEVICES", ""))
                : environment.getOrDefault("CUDA_VISIBLE_DEVICES", "");
        // CUDA numbers the fastest first, which is nvidia-smi's order only among devices of one model.
        boolean numbersAgree = "PCI_BUS_ID".equals(environment.get("CUDA_DEVICE_ORDER"))
                || all.stream().map(Gpus.Device::name).distinct().count() <= 1;
        List<Optional<GpuClaim>> found = Stream.of(listed.split(",", -1))
                .map(String::strip)
                .map(name -> find(name, gpus).filter(_ -> numbersAgree || !name.matches("\\d+")))
                .toList();
        return found.stream().allMatch(Optional::isPresent)
                ? found.stream().map(Optional::orElseThrow).toList()
                : List.of();
    }

    /** Empty for {@code all}. A device that this host lacks is an {@link InputException}. */
    public static List<GpuClaim> declared(String side, String listed, Gpus gpus) {
        return listed.equals("all")
                ? List.of()
                : Stream.of(listed.split(",", -1))
                        .map(name -> find(name, gpus)
                                .orElseThrow(() -> new InputException(side + ": gpus names " + name
                                        + ", which is not one device of this host. It has "
                                        + (gpus.inventory().isEmpty()
                                                ? "none that nvidia-smi lists"
                                                : gpus.inventory().stream()
                                                        .map(device -> device.index() + " (" + device.id() + ")")
                                                        .collect(joining(", ")))
                                        + ". `nvidia-smi -L` lists MIG instances too.")))
                        .distinct()
                        .toList();
    }

    private static Optional<GpuClaim> find(String name, Gpus gpus) {
        List<Gpus.Device> all = gpus.inventory();
        if (name.startsWith("MIG-") || name.contains(":")) {
            return only(instances(name, gpus));
        }
        if (name.matches("\\d{1,3}")) {
            return all.isEmpty()
                    ? Optional.of(new GpuClaim(name, null))
                    : all.stream()
                            .filter(device -> device.index() == Integer.parseInt(name))
                            .findFirst()
                            .map(device -> new GpuClaim(device.id(), null));
        }
        return only(all.stream()
                .filter(device -> name.startsWith("GPU-") && device.id().startsWith(name))
                .map(device -> new GpuClaim(device.id(), null))
                .toList());
    }

    private static List<GpuClaim> instances(String name, Gpus gpus) {
        List<GpuClaim> matching = new ArrayList<>();
        String parent = "";
        String parentIndex = "";
        for (MatchResult line : LISTED.matcher(gpus.askNvidia("-L")).results().toList()) {
            if (line.group(1) != null) {
                parentIndex = line.group(1);
                parent = line.group(3);
            } else if (line.group(3).startsWith(name) || name.equals(parentIndex + ":" + line.group(2))) {
                matching.add(new GpuClaim(parent, line.group(3)));
            }
        }
        return matching;
    }

    private static Optional<GpuClaim> only(List<GpuClaim> found) {
        return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
    }
}
