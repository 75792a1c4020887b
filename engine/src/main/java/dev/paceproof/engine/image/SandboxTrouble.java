package dev.paceproof.engine.image;

import dev.paceproof.engine.process.Programs;
import dev.paceproof.engine.process.SystemText;
import dev.paceproof.evidence.text.Format;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Says why bubblewrap does not work here, and what to change. */
public final class SandboxTrouble {
    private SandboxTrouble() {}

    /** One or more sentences. */
    public static String explain() {
        Optional<Path> program = Programs.onPath("bwrap");
        if (program.isEmpty()) {
            return Bubblewrap.MEND;
        }
        String said = SystemText.withErrors(
                        program.get().toString(),
                        "--unshare-user",
                        "--unshare-pid",
                        "--unshare-net",
                        "--ro-bind",
                        "/",
                        "/",
                        "--proc",
                        "/proc",
                        "--dev",
                        "/dev",
                        "true")
                .strip();
        return explain(
                said,
                SystemText.ofFile("/proc/self/mountinfo"),
                SystemText.ofFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
                        .strip()
                        .equals("1"));
    }

    static String explain(String said, String mountinfo, boolean restrictedByAppArmor) {
        List<String> covered = mountinfo
                .lines()
                .map(line -> line.split(" ", 6))
                .filter(fields -> fields.length == 6)
                .map(fields -> fields[4])
                .filter(place -> place.startsWith("/proc/") && !place.startsWith("/proc/sys/fs/binfmt_misc"))
                .distinct()
                .toList();
        if (said.contains("mount proc") && !covered.isEmpty()) {
            boolean gpu = covered.stream().anyMatch(place -> place.startsWith("/proc/driver"));
            return "The kernel gives the sandbox no /proc of its own while mounts cover parts of this one: "
                    + Format.shortened(String.join(", ", covered), 200) + "."
                    + (covered.stream().allMatch(place -> place.startsWith("/proc/driver"))
                            ? ""
                            : " Start the container with --security-opt systempaths=unconfined, or in Kubernetes with procMount: Unmasked.")
                    + (gpu
                            ? " NVIDIA's container runtime makes those under /proc/driver. Start the container as root with the capability SYS_ADMIN, through deploy/gpu-entrypoint, which mounts a fresh /proc and then gives up both."
                            : "");
        }
        if (restrictedByAppArmor) {
            return "AppArmor keeps ordinary users from user namespaces. Run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0";
        }
        if (said.contains("namespace")) {
            return "This user may make no namespaces. In a container, add --security-opt seccomp=unconfined --security-opt apparmor=unconfined; on a host, raise the sysctl user.max_user_namespaces.";
        }
        return (said.isEmpty() ? "" : "bubblewrap says " + Format.quoted(said) + ". ") + Bubblewrap.MEND;
    }
}
