package dev.paceproof.engine.sandbox;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * The sandbox's seccomp filter, as classic BPF. It refuses the calls through which kernels are usually attacked and that no
 * build or engine needs. It is a list of what to refuse, since GPU drivers and compilers use too many calls to list.
 */
final class SyscallFilter {
    /** The option that makes bubblewrap read the filter, once it runs under {@link #feeder}. */
    static final List<String> OPTION = List.of("--seccomp", "9");

    private record Call(int x86, int arm) {}

    private static final Map<String, Call> REFUSED = new TreeMap<>(Map.ofEntries(
            Map.entry("acct", new Call(163, 89)),
            Map.entry("add_key", new Call(248, 217)),
            Map.entry("bpf", new Call(321, 280)),
            Map.entry("chroot", new Call(161, 51)),
            Map.entry("delete_module", new Call(176, 106)),
            Map.entry("finit_module", new Call(313, 273)),
            Map.entry("fsconfig", new Call(431, 431)),
            Map.entry("fsmount", new Call(432, 432)),
            Map.entry("fsopen", new Call(430, 430)),
            Map.entry("fspick", new Call(433, 433)),
            Map.entry("init_module", new Call(175, 105)),
            Map.entry("kexec_file_load", new Call(320, 294)),
            Map.entry("kexec_load", new Call(246, 104)),
            Map.entry("keyctl", new Call(250, 219)),
            Map.entry("mount", new Call(165, 40)),
            Map.entry("mount_setattr", new Call(442, 442)),
            Map.entry("move_mount", new Call(429, 429)),
            Map.entry("open_by_handle_at", new Call(304, 265)),
            Map.entry("open_tree", new Call(428, 428)),
            Map.entry("perf_event_open", new Call(298, 241)),
            Map.entry("pivot_root", new Call(155, 41)),
            Map.entry("ptrace", new Call(101, 117)),
            Map.entry("quotactl", new Call(179, 60)),
            Map.entry("reboot", new Call(169, 142)),
            Map.entry("request_key", new Call(249, 218)),
            Map.entry("setns", new Call(308, 268)),
            Map.entry("swapoff", new Call(168, 225)),
            Map.entry("swapon", new Call(167, 224)),
            Map.entry("syslog", new Call(103, 116)),
            Map.entry("umount2", new Call(166, 39)),
            Map.entry("unshare", new Call(272, 97)),
            Map.entry("userfaultfd", new Call(323, 282))));

    /** Libraries fall back on older calls when these seem not to exist: io_uring's three, and clone3, whose flags no filter can read. */
    private static final List<Integer> ABSENT = List.of(425, 426, 427, 435);

    private static final Call CLONE = new Call(56, 220);
    private static final Call SOCKET = new Call(41, 198);
    private static final int CLONE_NEWUSER = 0x1000_0000;
    private static final int X32_CALLS = 0x4000_0000;

    /** Unix, IPv4, IPv6 and netlink. A vsock, for one, would reach past the network namespace. */
    private static final List<Integer> SOCKET_FAMILIES = List.of(1, 2, 10, 16);

    private static final int LOAD = 0x20;
    private static final int IF_EQUAL = 0x15;
    private static final int IF_AT_LEAST = 0x35;
    private static final int IF_ANY_BIT = 0x45;
    private static final int RETURN = 0x06;
    private static final int ALLOW = 0x7fff_0000;
    private static final int EPERM = 0x5_0001;
    private static final int ENOSYS = 0x5_0026;
    private static final int EAFNOSUPPORT = 0x5_0061;

    /** Offsets in the kernel's {@code seccomp_data}. */
    private static final int NUMBER = 0;

    private static final int ARCHITECTURE = 4;
    private static final int FIRST_ARGUMENT = 16;

    private final ByteBuffer program = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN);

    private SyscallFilter() {}

    /** Whether the filter knows this processor's calls. */
    static boolean exists() {
        return Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"));
    }

    /** Runs the words that follow it with the filter on descriptor 9. Java can pass a child no descriptor but the first three. */
    static List<String> feeder() {
        boolean x86 = System.getProperty("os.arch").equals("amd64");
        ByteBuffer bytes = new SyscallFilter().assemble(x86 ? 0xC000_003E : 0xC000_00B7, x86 ? Call::x86 : Call::arm);
        StringBuilder octal = new StringBuilder();
        while (bytes.hasRemaining()) {
            octal.append('\\').append(Integer.toOctalString(bytes.get() & 0xff));
        }
        return List.of("/bin/sh", "-c", "exec 8<&0; printf \"$0\" | exec \"$@\" 9<&0 <&8 8<&-", octal.toString());
    }

    private ByteBuffer assemble(int architecture, ToIntFunction<Call> number) {
        add(LOAD, 0, 0, ARCHITECTURE);
        add(IF_EQUAL, 1, 0, architecture);
        add(RETURN, 0, 0, ENOSYS);
        add(LOAD, 0, 0, NUMBER);
        returnIf(IF_AT_LEAST, X32_CALLS, ENOSYS);
        REFUSED.values().forEach(call -> returnIf(IF_EQUAL, number.applyAsInt(call), EPERM));
        ABSENT.forEach(call -> returnIf(IF_EQUAL, call, ENOSYS));
        add(IF_EQUAL, 0, 4, number.applyAsInt(CLONE));
        add(LOAD, 0, 0, FIRST_ARGUMENT);
        returnIf(IF_ANY_BIT, CLONE_NEWUSER, EPERM);
        add(RETURN, 0, 0, ALLOW);
        add(IF_EQUAL, 1, 0, number.applyAsInt(SOCKET));
        add(RETURN, 0, 0, ALLOW);
        add(LOAD, 0, 0, FIRST_ARGUMENT);
        SOCKET_FAMILIES.forEach(family -> returnIf(IF_EQUAL, family, ALLOW));
        add(RETURN, 0, 0, EAFNOSUPPORT);
        return program.flip();
    }

    private void returnIf(int test, int value, int result) {
        add(test, 0, 1, value);
        add(RETURN, 0, 0, result);
    }

    private void add(int code, int skipIfTrue, int skipIfFalse, int value) {
        program.putShort((short) code)
                .put((byte) skipIfTrue)
                .put((byte) skipIfFalse)
                .putInt(value);
    }

    /** Bubblewrap's command line, with the filter where this processor has one. */
    static List<String> around(List<String> bubblewrap) {
        return exists()
                ? Stream.of(feeder(), bubblewrap.subList(0, 1), OPTION, bubblewrap.subList(1, bubblewrap.size()))
                        .flatMap(List::stream)
                        .toList()
                : bubblewrap;
    }
}
