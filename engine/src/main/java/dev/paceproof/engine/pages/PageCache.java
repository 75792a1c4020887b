package dev.paceproof.engine.pages;

import dev.paceproof.engine.process.ProcessTable;
import dev.paceproof.evidence.identity.WeightPages;
import dev.paceproof.evidence.spec.StartState;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts weights into a state, and then looks: eviction reports success even where the pages stay. */
public final class PageCache {
    private static final int MAX_FILES = 10_000;
    private static final int READ_ONLY = 0;
    private static final int DONT_NEED = 4;
    private static final long MAPPED_AT_ONCE_BYTES = 1L << 30;

    private final long pageBytes = call("getpagesize");
    private @Nullable String trouble;

    private PageCache() {}

    /** The paths are files, or folders of them. The mode is cold or warm. */
    public static WeightPages prepare(List<String> paths, StartState.Weights mode) throws IOException {
        return new PageCache().run(paths, mode);
    }

    private WeightPages run(List<String> paths, StartState.Weights mode) throws IOException {
        long startNs = System.nanoTime();
        List<Path> files = new ArrayList<>();
        for (String path : paths) {
            try (Stream<Path> found = Files.walk(Path.of(path), FileVisitOption.FOLLOW_LINKS)) {
                found.filter(file -> Files.isRegularFile(file)
                                && !Path.of(path).relativize(file).startsWith(".git"))
                        .limit(MAX_FILES + 1)
                        .forEach(files::add);
            }
        }
        if (files.size() > MAX_FILES) {
            return new WeightPages(
                    mode, 0, new TreeMap<>(), "The weights are more than the limit of " + MAX_FILES + " files.");
        }
        for (Path file : files) {
            if (mode == StartState.Weights.COLD) {
                evict(file);
            } else {
                load(file);
            }
        }
        double seconds = (System.nanoTime() - startNs) / 1e9;
        SortedMap<String, WeightPages.Pages> counts = new TreeMap<>();
        for (Path file : files) {
            counts.put(file.toString(), count(file));
        }
        return new WeightPages(mode, seconds, counts, trouble);
    }

    private void evict(Path file) throws IOException {
        if (!ProcessTable.hasProcfs()) {
            trouble = "Only Linux can evict one file's pages.";
            return;
        }
        try (FileChannel channel = FileChannel.open(file);
                Arena arena = Arena.ofConfined()) {
            // Only clean pages are dropped.
            channel.force(false);
            int descriptor = call("open", arena.allocateFrom(file.toString()), READ_ONLY);
            if (descriptor < 0 || call("posix_fadvise", descriptor, 0L, 0L, DONT_NEED) != 0) {
                trouble = "The kernel refused to evict " + file + ".";
            }
            if (descriptor >= 0) {
                call("close", descriptor);
            }
        }
    }

    private void load(Path file) throws IOException {
        WeightPages.Pages before = count(file);
        if (!Objects.equals(before.residentPages(), before.pages())) {
            try (FileChannel channel = FileChannel.open(file)) {
                ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
                while (channel.read(buffer) >= 0) {
                    buffer.clear();
                }
            }
        }
    }

    private WeightPages.Pages count(Path file) throws IOException {
        long bytes = Files.size(file);
        long pages = Math.ceilDiv(bytes, pageBytes);
        // To anyone else, Linux says that every page is resident.
        if (!Files.isWritable(file) && !Objects.equals(Files.getAttribute(file, "unix:uid"), call("geteuid"))) {
            trouble = "The kernel counts the pages of " + file + " only for a user who owns it or may write it.";
            return new WeightPages.Pages(bytes, pages, null);
        }
        long resident = 0;
        try (FileChannel channel = FileChannel.open(file)) {
            for (long from = 0; from < bytes; from += MAPPED_AT_ONCE_BYTES) {
                long length = Math.min(MAPPED_AT_ONCE_BYTES, bytes - from);
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment flags = arena.allocate(Math.ceilDiv(length, pageBytes));
                    if (call("mincore", channel.map(FileChannel.MapMode.READ_ONLY, from, length, arena), length, flags)
                            != 0) {
                        trouble = "mincore failed on " + file + ".";
                        return new WeightPages.Pages(bytes, pages, null);
                    }
                    for (byte flag : flags.toArray(ValueLayout.JAVA_BYTE)) {
                        resident += flag & 1;
                    }
                }
            }
        }
        return new WeightPages.Pages(bytes, pages, resident);
    }

    /** Calls a function of the C library that returns an int. */
    @SuppressWarnings("restricted")
    private static int call(String name, Object... arguments) {
        MemoryLayout[] types = Stream.of(arguments)
                .map(argument -> switch (argument) {
                    case Integer _ -> ValueLayout.JAVA_INT;
                    case Long _ -> ValueLayout.JAVA_LONG;
                    default -> ValueLayout.ADDRESS;
                })
                .toArray(MemoryLayout[]::new);
        Linker linker = Linker.nativeLinker();
        try {
            return (int) linker.downcallHandle(
                            linker.defaultLookup().findOrThrow(name),
                            FunctionDescriptor.of(ValueLayout.JAVA_INT, types))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("The C library's " + name + " cannot be called", e);
        }
    }
}
